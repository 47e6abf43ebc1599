"""Times as Recall stores them: UTC text of one fixed width, so that they sort and compare as strings."""

from __future__ import annotations

import time

_EXAMPLE = "2026-08-03T09:14:07.250Z"


def from_epoch(seconds: float) -> str:
    whole, millis = divmod(round(seconds * 1000), 1000)
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(whole))}.{millis:03d}Z"


def now() -> str:
    return from_epoch(time.time())


def from_iso(text: str) -> str:
    """Any ISO 8601 time in the stored form, or "" if it is none. A time without a zone is taken as UTC."""
    if len(text) == len(_EXAMPLE) and text[4::3][:6] == _EXAMPLE[4::3][:6] and text[:4].isdigit() and text[-1] == "Z":
        return text
    try:
        return from_epoch(to_epoch(text))
    except (ValueError, OverflowError, OSError):
        return ""


def to_epoch(text: str) -> float:
    import re
    from datetime import datetime, timezone

    # Before Python 3.11, fromisoformat takes no "Z", and only three or six decimals.
    padded = re.sub(r"\.(\d+)", lambda digits: f".{digits[1]:0<6.6}", text.replace("Z", "+00:00"))
    moment = datetime.fromisoformat(padded)
    return (moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).timestamp()


def to_minute(stored: str) -> str:
    return stored[:16].replace("T", " ")
