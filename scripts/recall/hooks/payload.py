"""Reading a hook's input without importing `json`, which brings `re` and takes over half of a prompt hook's time."""

from __future__ import annotations


class _Options:
    """What the scanner inside `json` reads from a decoder."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


def read_payload(data: bytes) -> object:
    """None if it is not JSON."""
    text = data.decode("utf-8", "replace").lstrip("\ufeff").strip()
    try:
        from _json import make_scanner

        value, end = make_scanner(_Options)(text, 0)  # type: ignore[arg-type]
        if end == len(text):
            return value
    except Exception:  # the scanner is private to CPython, so `json` has the last word on anything that it refuses
        pass
    import json

    try:
        return json.loads(text)
    except ValueError:
        return None
