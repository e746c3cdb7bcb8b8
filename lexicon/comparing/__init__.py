"""Comparing two lexicons, and merging one into the other."""
