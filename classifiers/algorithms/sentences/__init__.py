"""Naive Bayes classifiers of sentences: that of 2003, its baselines, and one that needs no labels."""
