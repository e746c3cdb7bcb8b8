"""brat's standoff format: a .txt and an .ann file for each document, and a folder for each annotator."""

from corpora.formats.brat.reading import read, recognises
from corpora.formats.brat.writing import write

__all__ = ["read", "recognises", "write"]
