"""Agreement measures on plain data. Nothing here imports Django."""
