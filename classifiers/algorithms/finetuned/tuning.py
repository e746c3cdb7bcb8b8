"""Fine-tuning an encoder with a linear head for each kind of label, and exporting it to ONNX. Needs PyTorch."""

import logging
import math
import random
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import torch
import transformers
from safetensors import safe_open
from torch.nn.utils.rnn import pad_sequence

from classifiers.algorithms.finetuned.encoders import WEIGHTS
from classifiers.algorithms.finetuned.heads import COLUMNS, WIDTH, Example
from corpora.records import SENTENCE
from subjsite.errors import Refusal

# Usual values for a short run of a small encoder. None was tuned.
BATCH, POOL = 16, 50  # sentences in a batch; batches whose sentences are sorted by length together
ENCODER_RATE, HEAD_RATE, WARM_UP, DECAY, DROPOUT = 8e-5, 1e-3, 0.08, 0.01, 0.1
FROZEN = 1 / 3  # of the layers, from the bottom
MAX_PARAMETERS = 500_000_000  # an ONNX file holds 2 GB


def _check_size(folder: Path) -> None:
    """Before the weights fill the memory."""
    with safe_open(folder / WEIGHTS, "pt") as file:
        size = sum(math.prod(file.get_slice(name).get_shape()) for name in file.keys())  # noqa: SIM118 (no dict)
    if size > MAX_PARAMETERS:
        raise ValueError(f"it has {size:,} parameters, and the most is {MAX_PARAMETERS:,}.")


class Tagger(torch.nn.Module):
    """Every head's logits, side by side, for each word piece."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            _check_size(folder)
            self.encoder = transformers.AutoModel.from_pretrained(
                folder, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
            )
            self.heads = torch.nn.Linear(self.encoder.config.hidden_size, WIDTH)
            self.dropout = torch.nn.Dropout(DROPOUT)
            self(torch.zeros(1, 2, dtype=torch.long))
        except Exception as error:  # the errors of transformers and safetensors share no base class
            raise Refusal(f"That encoder cannot be fine-tuned: {error}", field="encoder") from None

    def forward(self, ids: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        return self.heads(self.dropout(self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state))

    def freeze_bottom(self) -> None:
        lowest = int(FROZEN * self.encoder.config.num_hidden_layers)
        for name, module in self.encoder.named_modules():
            layer = re.search(r"\blayers?\.(\d+)$", name)
            if name == "embeddings" or (layer and int(layer[1]) < lowest):
                module.requires_grad_(False).eval()


def batches(examples: Sequence[Example], chance: random.Random) -> list[list[Example]]:
    """One epoch's. A batch's sentences are of about one length, so that little is padding."""
    shuffled, found = chance.sample(examples, len(examples)), []
    for start in range(0, len(shuffled), BATCH * POOL):
        pool = sorted(shuffled[start : start + BATCH * POOL], key=lambda example: len(example.ids))
        found += [pool[first : first + BATCH] for first in range(0, len(pool), BATCH)]
    return chance.sample(found, len(found))


def _has_bfloat16() -> bool:
    """A CPU without such instructions imitates them, which is far slower than 32 bits."""
    return any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))


def _losses(tagger: Tagger, batch: Sequence[Example], device: torch.device) -> Iterator[torch.Tensor]:
    def padded(name: str, padding: int = 0) -> torch.Tensor:
        rows = [torch.as_tensor(getattr(example, name)) for example in batch]
        return pad_sequence(rows, batch_first=True, padding_value=padding).to(device)

    present = padded("ids", -1) >= 0
    with torch.autocast("cpu", torch.bfloat16, enabled=device.type == "cpu" and _has_bfloat16()):
        logits = tagger(padded("ids", tagger.encoder.config.pad_token_id or 0), present.long()).float()
    labels, weights = padded("labels"), padded("weights")
    for head, (name, columns) in enumerate(COLUMNS.items()):
        own, label, weight = logits[..., columns], labels[..., head], weights[..., head]
        if name == SENTENCE:  # its logits are the mean of its tokens'
            shares = weight / weight.sum(1, keepdim=True).clamp(min=1e-12)
            own, label, weight = (own * shares[..., None]).sum(1, keepdim=True), label[:, :1], weight.sum(1, True)
        yield (torch.nn.functional.cross_entropy(own.transpose(1, 2), label, reduction="none") * weight).sum()


def fine_tune(
    folder: Path, examples: Sequence[Example], *, epochs: int, seed: int, progress: Callable[[float, str], None]
) -> bytes:
    """An ONNX model that takes the ids of one window's pieces."""
    torch.manual_seed(seed)
    device, chance = torch.device("cuda" if torch.cuda.is_available() else "cpu"), random.Random(seed)
    tagger = Tagger(folder).to(device).train()
    tagger.freeze_bottom()
    steps = [(epoch, batch) for epoch in range(1, epochs + 1) for batch in batches(examples, chance)]
    free = [weights for weights in tagger.encoder.parameters() if weights.requires_grad]
    groups = [{"params": free, "lr": ENCODER_RATE}, {"params": tagger.heads.parameters(), "lr": HEAD_RATE}]
    optimiser = torch.optim.AdamW(groups, weight_decay=DECAY, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(optimiser, int(WARM_UP * len(steps)), len(steps))
    doing = f"Fine-tuning on the {'CPU' if device.type == 'cpu' else 'GPU'}"
    for done, (epoch, batch) in enumerate(steps):
        progress(done / len(steps), f"{doing}: epoch {epoch} of {epochs}")
        (torch.stack(list(_losses(tagger, batch, device))).sum() / BATCH).backward()
        torch.nn.utils.clip_grad_norm_(tagger.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    progress(1, "Exporting the model")
    return _exported(tagger.cpu().eval())


def _exported(tagger: Tagger) -> bytes:
    sample, shapes = torch.arange(5, 13)[None], [{1: torch.export.Dim.DYNAMIC}]
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):  # about PyTorch's own insides
        program = torch.onnx.export(tagger, (sample,), input_names=["ids"], dynamic_shapes=shapes, verbose=False)
    return program.model_proto.SerializeToString()
