"""UIMA CAS XMI as INCEpTION exports it: documents by themselves, or a whole project."""

from corpora.formats.uima.exports import read, recognises

__all__ = ["read", "recognises"]
