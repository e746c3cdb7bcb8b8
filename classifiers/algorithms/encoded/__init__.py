"""Classifiers on the frozen encoder's vectors."""
