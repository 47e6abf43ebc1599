"""Inserting into a file's text while recording each position, so that the insertions can be undone exactly."""

from __future__ import annotations

from collections.abc import Sequence


class Draft:
    def __init__(self, text: str) -> None:
        self.text = text
        self.insertions: list[tuple[int, int]] = []
        self._newline = "\r\n" if "\r\n" in text else "\n"

    def insert(self, position: int, addition: str) -> None:
        addition = addition.replace("\n", self._newline)
        self.text = self.text[:position] + addition + self.text[position:]
        self.insertions.append((position, len(addition)))


def undo(text: str, insertions: Sequence[tuple[int, int]]) -> str:
    for position, length in reversed(insertions):
        text = text[:position] + text[position + length :]
    return text
