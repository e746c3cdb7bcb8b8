"""Judging the words that bootstrapping proposed."""
