"""The method finetuned: one encoder, fine-tuned on all the tasks that have labels. Only `tuning` needs PyTorch."""
