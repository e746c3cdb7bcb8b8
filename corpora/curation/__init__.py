"""Keeping a corpus in order: metadata, boundaries, duplicates, splits and the bin."""
