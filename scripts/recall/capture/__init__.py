"""From a client's transcript to the history: each turn once, and only through redaction."""
