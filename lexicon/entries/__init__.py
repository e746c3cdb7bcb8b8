"""The pages and REST calls for one entry, and the history of a lexicon."""
