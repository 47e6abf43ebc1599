"""Threads and know-how: working them out from the history, correcting them, and giving them to a session."""
