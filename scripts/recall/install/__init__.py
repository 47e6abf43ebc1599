"""Connecting agents to Recall through their own configuration files, and undoing that."""
