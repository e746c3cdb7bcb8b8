"""What an archive holds, for a result and its summary."""

from typing import Any

from subjsite.archives.container import Manifest
from subjsite.wording import counted

COUNTED = {"projects": "accounts_project", "documents": "corpora_document", "annotations": "corpora_annotation"}


def contents_of(manifest: Manifest) -> dict[str, Any]:
    counts = {name: manifest.rows_of(table) for name, table in COUNTED.items()}
    return counts | {"files": len(manifest.files), "created_at": manifest.created_at}


def in_words(contents: dict[str, Any]) -> str:
    documents, annotations, files = (counted(contents[f"{noun}s"], noun) for noun in ("document", "annotation", "file"))
    return f"{documents}, {annotations} and {files}"
