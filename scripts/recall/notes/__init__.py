"""Notes: preferences, decisions and lessons that outlast the digest. See docs/notes.md."""
