"""Whether the models are on this machine, and the optional WordNet and PyTorch."""

from collections.abc import Iterator
from importlib.util import find_spec

from classifiers import finetuning
from corpora.text.download import DOWNLOADS, Download
from lexicon.senses.resources import WORDNET, path_of
from subjsite.doctor.findings import Finding, State
from subjsite.errors import Refusal


def check_models() -> Iterator[Finding]:
    yield from map(_download, DOWNLOADS)
    if path := path_of(WORDNET):
        yield Finding(State.OK, f"WordNet is in {path}.")
    else:
        remedy = "Run `subjsite add_senses PROJECT wordnet`, or set NLTK_DATA to a folder with corpora/wordnet.zip."
        yield Finding(State.ABSENT, "WordNet is not on this machine. Only work with its senses needs it.", remedy)
    if lacking := [name for name in finetuning.NEEDED if not find_spec(name)]:
        message = f"Not installed: {', '.join(lacking)}. Only fine-tuning needs PyTorch and its companions."
        yield Finding(State.ABSENT, message, finetuning.INSTALL)
    else:
        yield Finding(State.OK, "PyTorch is installed.")


def _download(model: Download) -> Finding:
    try:
        folder = model.at_hand()
    except Refusal as refusal:
        remedy = f"Set {model.variable} to a whole copy, or leave it unset and run `subjsite fetch_parser`."
        return Finding(State.FAILED, str(refusal), remedy)
    if folder:
        return Finding(State.OK, f"The {model.role} is in {folder}.")
    remedy = f"Run `subjsite fetch_parser`. Without a network, set {model.variable} to a copy of {model.cached_as}."
    return Finding(State.FAILED, model.absence, remedy)
