"""Finding the encoder to fine-tune. Only its settings, tokenizer and safetensors are read, so it brings no code."""

import re
from pathlib import Path

from corpora.text.download import TOKENIZER, fetch_from_hub
from subjsite.errors import Refusal

DEFAULT_ENCODER = "distilbert/distilroberta-base"
WEIGHTS = "model.safetensors"
FILES = ("config.json", TOKENIZER, WEIGHTS)
HUB_NAME = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", re.ASCII)


def check_name(name: str) -> None:
    if not HUB_NAME.fullmatch(name):
        raise Refusal(
            f"“{name}” is not the name of a model on Hugging Face, such as {DEFAULT_ENCODER}. "
            "Only the command train takes a folder, and that must exist.",
            field="encoder",
        )


def check_folder(folder: Path) -> None:
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise Refusal(f"The folder {folder} holds no encoder to fine-tune: it has no {missing[0]}.", field="encoder")


def fetched(name: str) -> Path:
    """The folder in Hugging Face's cache. The name is never taken for a path."""
    advice = f"It must be public, and have {', '.join(FILES)}. Without a network, give train --encoder a folder."
    return fetch_from_hub(name, FILES, advice)


def vocabulary_in(folder: Path) -> str:
    """Its tokenizer as JSON, changed to read any run of white space as one space."""
    from tokenizers import Regex, Tokenizer, normalizers

    try:
        found = Tokenizer.from_file(str(folder / TOKENIZER))
    except Exception as error:  # the library raises no subclass
        raise Refusal(f"The encoder's {TOKENIZER} cannot be read: {error}", field="encoder") from None
    spaces = normalizers.Replace(Regex(r"\s+"), " ")
    found.normalizer = normalizers.Sequence([spaces, found.normalizer]) if found.normalizer else spaces
    return found.to_str()
