"""How a lexicon fares in annotated text: the uses of its entries, and its coverage and false hits."""
