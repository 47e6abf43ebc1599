"""Fit recorded text into a line of the digest."""

from __future__ import annotations

COLONS = (":", "：")


def one_line(text: str, limit: int) -> str:
    """`text` on a single line of at most `limit` characters, cut between words where it must be cut."""
    line = " ".join(text[: 4 * limit].split())
    if len(line) <= limit:
        return line
    cut = line.rfind(" ", limit // 2, limit - 1)
    line = line[: cut if cut > 0 else limit - 2].rstrip(",;: ")
    return line + ("…`" if line.count("`") % 2 else "…")


def code(text: str, limit: int = 160) -> str:
    """`text` as inline code."""
    line = one_line(text, limit)
    return f"`` {line} ``" if "`" in line else f"`{line}`"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
