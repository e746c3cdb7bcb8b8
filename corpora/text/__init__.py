"""Text analysis: the parser, and the parse that it leaves."""
