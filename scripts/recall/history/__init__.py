"""`history.md`: its format, and the ways to add to it and read it back."""
