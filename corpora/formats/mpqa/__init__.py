"""The MPQA Opinion Corpus in its own layout. Versions 1.2, 2.0 and 3.0 are read, and 2.0 is written."""

from corpora.formats.mpqa.reading import read, recognises
from corpora.formats.mpqa.writing import write

__all__ = ["read", "recognises", "write"]
