"""Taking a corpus out. `export.Export` is what the page, REST and the command share."""

from corpora.exporting.jsonl import jsonl_chunks, records_of

__all__ = ["jsonl_chunks", "records_of"]
