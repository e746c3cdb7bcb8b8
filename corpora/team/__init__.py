"""Who works on what, by which guidelines, and how far they are."""
