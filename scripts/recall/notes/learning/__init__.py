"""Where suggestions come from: the user's own statements, a model that they name, and files that they import."""
