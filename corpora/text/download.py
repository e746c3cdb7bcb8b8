"""Finding the two models, which are not on PyPI, and fetching each once: the parser and the encoder."""

import asyncio
import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs
from filelock import FileLock

from subjsite.errors import Refusal

MODEL, VERSION = "en_core_web_sm", "3.8.0"
SHA256 = bytes.fromhex("27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121")
ENCODER, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
TOKENIZER, WEIGHTS = "tokenizer.json", "onnx/model_quantized.onnx"
PATIENCE = 60  # seconds; behind a firewall that drops packets, rattler would wait on and on


@dataclass(frozen=True)
class Download:
    role: str
    name: str
    needed_for: str
    cached_as: str
    files: tuple[str, ...]
    fetch: Callable[[Path, str], Path]
    """Fills a scratch folder and says where the model is in it, or refuses with the advice that it is given."""

    @property
    def variable(self) -> str:
        return f"SUBJSITE_{self.role.upper()}"

    @property
    def advice(self) -> str:
        return (
            f"Connect to the network, or set {self.variable} to a copy of the folder {self.cached_as}, "
            "which `subjsite fetch_parser` makes on a machine that has one."
        )

    @property
    def absence(self) -> str:
        return f"The {self.role} ({self.name}) is not on this machine. It is needed for {self.needed_for}."

    def at_hand(self) -> Path | None:
        """The folder that the variable names, else the copy in the user's cache. This never uses the network."""
        chosen = os.environ.get(self.variable)
        folder = Path(chosen).expanduser() if chosen else _cache() / self.cached_as
        if not chosen and not folder.exists():
            return None
        if missing := [name for name in self.files if not (folder / name).is_file()]:
            fault = f"is not a copy of {self.name}: it has no {missing[0]}."
            if chosen:
                raise Refusal(f"{self.variable} names {chosen}, which {fault}")
            raise Refusal(f"{folder} {fault} Delete it, and it will be fetched again.")
        return folder

    def folder(self) -> Path:
        return self.at_hand() or self._fetched()

    def _fetched(self) -> Path:
        """By way of a scratch folder, so that half a download is never used."""
        cache = _cache()
        folder = cache / self.cached_as
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with FileLock(cache / f"{self.cached_as}.lock"):
                if not folder.exists():
                    with tempfile.TemporaryDirectory(dir=cache) as scratch:
                        self.fetch(Path(scratch), self.advice).rename(folder)
        except OSError as error:
            raise Refusal(
                f"The {self.role} ({self.name}) cannot be kept in {cache}: {error.strerror}. "
                f"Set XDG_CACHE_HOME to a folder that can be written, or {self.variable} to a copy of the model."
            ) from None
        return folder


def _cache() -> Path:
    return platformdirs.user_cache_path("subjsite")


def _root_cause(error: Exception) -> str:
    """Rattler lists a chain of causes, a line each."""
    return str(error).strip().rpartition("\n")[2].removeprefix("Caused by: ").rstrip(".") or type(error).__name__


def _fetch_parser(destination: Path, advice: str) -> Path:
    from rattler import Client, Gateway, package_streaming

    async def fetch() -> None:
        query = Gateway().query(["conda-forge"], ["noarch"], [f"spacy-model-{MODEL}=={VERSION}"], recursive=False)
        try:
            found = await asyncio.wait_for(query, PATIENCE)
        except TimeoutError:
            raise TimeoutError(f"it gave no answer in {PATIENCE} seconds") from None
        [url, *_] = [record.url for records in found for record in records if record.sha256 == SHA256]
        await package_streaming.download_and_extract(Client(), url, destination, SHA256)

    try:
        asyncio.run(fetch())
    except Exception as error:  # rattler's errors share no base class
        cause = _root_cause(error)
        raise Refusal(f"The parser ({PARSING.name}) could not be fetched from conda-forge: {cause}. {advice}") from None
    return destination / "site-packages" / MODEL / f"{MODEL}-{VERSION}"


def _fetch_encoder(destination: Path, advice: str) -> Path:
    return fetch_from_hub(ENCODER, (WEIGHTS, TOKENIZER), advice, revision=REVISION, local_dir=destination / "encoder")


def fetch_from_hub(encoder: str, files: Sequence[str], advice: str, **options: Any) -> Path:
    """The folder of the last of these files of a public model."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read on import
    from huggingface_hub import hf_hub_download

    outage = _hub_outage(encoder, files[0], options.get("revision"))
    try:
        paths = [
            hf_hub_download(encoder, name, token=False, local_files_only=bool(outage), **options) for name in files
        ]
    except Exception as error:  # the hub's errors and its HTTP client's share no base class
        cause = outage or str(error).rstrip(".")
        raise Refusal(f"The encoder ({encoder}) could not be fetched from Hugging Face: {cause}. {advice}") from None
    return Path(paths[-1]).parent


def _hub_outage(encoder: str, file: str, revision: str | None) -> str:
    """Why the hub cannot be reached, if it cannot. This asks once, where a download would retry for half a minute."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    try:
        url = hf_hub_url(encoder, file, revision=revision)
        get_hf_file_metadata(url, token=False, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    except HfHubHTTPError:  # it answered
        return ""
    except Exception as error:
        return _root_cause(error)
    return ""


PARSING = Download(
    role="parser",
    name=f"{MODEL} {VERSION}",
    needed_for="analysis, bootstrapping, training and classifying",
    cached_as=f"{MODEL}-{VERSION}",
    files=("config.cfg",),
    fetch=_fetch_parser,
)
ENCODING = Download(
    role="encoder",
    name=ENCODER,
    needed_for="hybrid bootstrapping and the default models",
    cached_as=f"{Path(ENCODER).name}-{REVISION[:7]}",
    files=(TOKENIZER, WEIGHTS),
    fetch=_fetch_encoder,
)
DOWNLOADS = (PARSING, ENCODING)
parser_folder, encoder_folder = PARSING.folder, ENCODING.folder


def missing_models() -> list[str]:
    """What to tell whoever starts the site, for each model that is not at hand."""
    notes = []
    for model in DOWNLOADS:
        try:
            if not model.at_hand():
                notes.append(f"{model.absence} The first job that needs it will try to fetch it. {model.advice}")
        except Refusal as refusal:
            notes.append(str(refusal))
    return notes
