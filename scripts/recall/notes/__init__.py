"""Notes: preferences, decisions and lessons that outlast the handoff. See docs/notes.md."""
