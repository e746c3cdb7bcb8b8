"""Built-in schemes, and changing a scheme while annotations exist."""
