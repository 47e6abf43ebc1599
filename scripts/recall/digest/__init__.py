"""Condense the history into the handoff that the next session reads. `compose` is the way in."""
