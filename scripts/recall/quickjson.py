"""JSON without importing `json`, which brings `re` and takes over half of an empty Python's time to load.

The scanner and encoder inside `json` are private to CPython, so `json` has the last word on whatever they refuse.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    """What the scanner reads from a decoder."""

    strict = False  # a raw control character in a string is no reason to lose it
    object_hook = object_pairs_hook = array_hook = None
    parse_int = int
    parse_float = parse_constant = float


try:
    from _json import make_scanner

    _scanner = make_scanner(_Options)  # type: ignore[arg-type]
except (ImportError, AttributeError, TypeError):
    from json import JSONDecoder

    _scanner = JSONDecoder(strict=False).raw_decode  # type: ignore[assignment]


def loads(data: str | bytes) -> Any:
    text = (data if isinstance(data, str) else data.decode()).strip()
    value, end = scan(text, 0)
    if end < len(text):
        raise ValueError("There is more after the JSON value")
    return value


def scan(text: str, start: int) -> tuple[Any, int]:
    """The value that begins at `start`, and where it ends."""
    try:
        return _scanner(text, start)
    except Exception:
        from json import JSONDecoder

        return JSONDecoder(strict=False).raw_decode(text, start)


def dumps(value: object) -> str:
    """Compact, and in ASCII."""
    try:
        from _json import encode_basestring_ascii, make_encoder

        encode = make_encoder({}, _refuse, encode_basestring_ascii, None, ":", ",", False, False, True)
        return "".join(encode(value, 0))
    except (ImportError, TypeError):
        import json

        return json.dumps(value, separators=(",", ":"))


def _refuse(value: object) -> object:
    raise TypeError
