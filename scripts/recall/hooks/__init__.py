"""The front that agents call. It always exits 0, and imports only what the event in hand needs."""
