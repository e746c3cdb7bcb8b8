"""The task of finding direct subjectives and expressive elements, with their polarity and intensity."""
