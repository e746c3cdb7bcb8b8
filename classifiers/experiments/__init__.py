"""The experiments of the two papers, on a project's own data."""
