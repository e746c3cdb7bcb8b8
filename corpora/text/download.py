"""Finding the parser's model, which is not on PyPI, and fetching it from conda-forge."""

import asyncio
import os
import tempfile
from pathlib import Path

import platformdirs
from filelock import FileLock

from subjsite.errors import Refusal

MODEL, VERSION = "en_core_web_sm", "3.8.0"
SHA256 = bytes.fromhex("27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121")


def parser_folder() -> Path:
    """The folder that SUBJSITE_PARSER names, else the copy in the user's cache, which is fetched once."""
    if chosen := os.environ.get("SUBJSITE_PARSER"):
        if not Path(chosen, "config.cfg").is_file():
            raise Refusal(f"SUBJSITE_PARSER names {chosen}, which is not a spaCy model: it has no config.cfg.")
        return Path(chosen)
    cache = platformdirs.user_cache_path("subjsite", ensure_exists=True)
    folder = cache / f"{MODEL}-{VERSION}"
    with FileLock(cache / "parser.lock"):
        if not folder.exists():
            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                asyncio.run(_fetch(Path(scratch)))
                Path(scratch, "site-packages", MODEL, folder.name).rename(folder)
    return folder


async def _fetch(destination: Path) -> None:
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
