"""Runs that propose subjective words from a few seeds."""
