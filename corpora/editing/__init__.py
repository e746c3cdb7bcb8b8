"""What annotators write: spans, their history, comments and completions."""
