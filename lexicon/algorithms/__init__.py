"""Extraction patterns and bootstrapping, on plain data."""
