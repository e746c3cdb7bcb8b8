"""Lexicon files: .tff, tables and word lists. Nothing here needs Django."""
