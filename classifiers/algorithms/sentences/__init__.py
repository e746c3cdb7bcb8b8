"""Classifiers of sentences: the Naive Bayes of 2003, its baselines, and one that needs no labels."""
