"""The evidence for two everyday questions: why something is as it is, and what was done."""
