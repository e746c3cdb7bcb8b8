"""The contextual classifiers of Wilson, Wiebe and Hoffmann (2005), and the sense rules of Akkaya and others (2009)."""
