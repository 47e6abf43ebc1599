r"""Windows paths in their many forms: editors write `c:\shop` or `/c:/shop`, Git Bash `/c/shop`, and git `C:/shop`."""

from __future__ import annotations

import os


def native(path: str) -> str:
    """A path from a client or the user, as this system writes it."""
    drive, rest = _split(path) if os.name == "nt" else ("", "")
    return f"{drive.upper()}:{rest or '/'}".replace("/", "\\") if drive else path


def from_uri(address: str) -> str:
    """The path in a `file://` address. A path is returned as it is, but for a slash before a drive's letter."""
    path = address.removeprefix("file://")
    if path != address and "%" in path:
        from urllib.parse import unquote

        path = unquote(path)
    return path[1:] if path[2:3] == ":" else path


def spellings(folder: str) -> set[str]:
    """The ways in which a text may name a folder. The folder may be another system's."""
    drive, rest = _split(folder) if folder[1:2] == ":" else ("", "")
    forms = ("{}:\\", "{}:/", "/{}:/", "/{}/")
    letters = (drive.lower(), drive.upper()) if rest.strip("/") else ()
    starts = (form.format(letter) for form in forms for letter in letters)
    return {folder, *(start + rest[1:].replace("/", start[-1]) for start in starts)}


def _split(path: str) -> tuple[str, str]:
    """The drive's letter, if any, and what follows it, with forward slashes."""
    head, slash, rest = path.removeprefix("/").replace("\\", "/").partition("/")
    is_drive = head[1:] == ":" or (len(head) == 1 and path.startswith("/"))
    return (head[0], slash + rest) if is_drive and head.isascii() and head[0].isalpha() else ("", "")
