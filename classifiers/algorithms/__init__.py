"""Classifiers and their scores, on plain data."""
