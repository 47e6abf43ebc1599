"""Finding what was said: an index of the history, ranking by words and by meaning, and reading around a hit."""
