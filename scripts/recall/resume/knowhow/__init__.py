"""What earlier sessions found out: commands that work, pitfalls, and related threads."""
