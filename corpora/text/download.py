"""Finding the two models, which are not on PyPI, and fetching each once: the parser and the encoder."""

import asyncio
import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import platformdirs
from filelock import FileLock

from subjsite.errors import Refusal

MODEL, VERSION = "en_core_web_sm", "3.8.0"
SHA256 = bytes.fromhex("27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121")
ENCODER, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
TOKENIZER, WEIGHTS = "tokenizer.json", "onnx/model_quantized.onnx"


def parser_folder() -> Path:
    """The folder that SUBJSITE_PARSER names, else the copy in the user's cache, which is fetched once."""
    if chosen := os.environ.get("SUBJSITE_PARSER"):
        if not Path(chosen, "config.cfg").is_file():
            raise Refusal(f"SUBJSITE_PARSER names {chosen}, which is not a spaCy model: it has no config.cfg.")
        return Path(chosen)
    return _cached(f"{MODEL}-{VERSION}", lambda scratch: asyncio.run(_fetch_parser(scratch)))


def encoder_folder() -> Path:
    """The folder that SUBJSITE_ENCODER names, else the copy in the user's cache, which is fetched once."""
    if chosen := os.environ.get("SUBJSITE_ENCODER"):
        if missing := [name for name in (TOKENIZER, WEIGHTS) if not Path(chosen, name).is_file()]:
            raise Refusal(f"SUBJSITE_ENCODER names {chosen}, which is not a copy of {ENCODER}: it has no {missing[0]}.")
        return Path(chosen)
    return _cached(f"{Path(ENCODER).name}-{REVISION[:7]}", _fetch_encoder)


def _cached(name: str, fetch: Callable[[Path], Path]) -> Path:
    """`fetch` fills a scratch folder and says where the model is in it, so that half a download is never used."""
    cache = platformdirs.user_cache_path("subjsite", ensure_exists=True)
    folder = cache / name
    with FileLock(cache / f"{name}.lock"):
        if not folder.exists():
            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                fetch(Path(scratch)).rename(folder)
    return folder


async def _fetch_parser(destination: Path) -> Path:
    from rattler import Client, Gateway, package_streaming

    try:
        found = await Gateway().query(["conda-forge"], ["noarch"], [f"spacy-model-{MODEL}=={VERSION}"], recursive=False)
        [url, *_] = [record.url for records in found for record in records if record.sha256 == SHA256]
        await package_streaming.download_and_extract(Client(), url, destination, SHA256)
    except Exception as error:  # rattler's errors share no base class
        raise Refusal(
            f"The parser ({MODEL} {VERSION}) could not be fetched from conda-forge: {error}. "
            "Connect to the network, or set SUBJSITE_PARSER to a folder that holds the model."
        ) from None
    return destination / "site-packages" / MODEL / f"{MODEL}-{VERSION}"


def _fetch_encoder(destination: Path) -> Path:
    advice = f"Connect to the network, or set SUBJSITE_ENCODER to a folder that holds its {TOKENIZER} and {WEIGHTS}."
    return fetch_from_hub(ENCODER, (WEIGHTS, TOKENIZER), advice, revision=REVISION, local_dir=destination / "encoder")


def fetch_from_hub(encoder: str, files: Sequence[str], advice: str, **options: Any) -> Path:
    """The folder of the last of these files of a public model."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read on import
    from huggingface_hub import hf_hub_download

    try:
        return Path([hf_hub_download(encoder, name, token=False, **options) for name in files][-1]).parent
    except Exception as error:  # the hub's errors and its HTTP client's share no base class
        cause = str(error).rstrip(".")
        raise Refusal(f"The encoder ({encoder}) could not be fetched from Hugging Face: {cause}. {advice}") from None
