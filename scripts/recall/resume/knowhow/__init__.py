"""What earlier sessions found out: commands that work, pitfalls, related threads, and the user's habits."""
