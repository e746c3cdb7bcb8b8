"""From several annotators' versions to gold. `alignment` and `merging` know nothing of Django."""
