"""Secrets that are known by the heading of their column or row: in Markdown, CSV, a terminal's tables, HTML and SQL."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from recall.redact.characters import Span
from recall.redact.names import classify_name
from recall.redact.prose import is_password_or_key
from recall.redact.values import CHOSEN, ODD, WORDS, grade

_LONGEST_HEADING = 40
_RULE = " \t\r|+-=:─━═│┃║┼├┤┬┴┌┐└┘╭╮╰╯╞╡╪╋┏┓┳┡┩╇╠╣╬"
_ALIGNED = r"(\S+(?: \S+)*)"
# What shows a line to be a row, and the pattern of its cells. In code, unlike CSV, a space follows most commas.
_LAYOUTS = (
    (r"[|│┃║]", r"(?:^(?!\s*[|│┃║])|[|│┃║](?!\s*$))((?:\\\||[^|│┃║])*)"),
    (r"\S\t", r"(?:^|\t)([^\t]*)"),
    (r"\S  +\S", _ALIGNED),
    (r",\S|^[\w .@-]+(?:, [^\s(,]+)+\r?$", r'(?:^|,)( ?"(?:[^"]|"")*"|[^,]*)'),
    (r";\S", r'(?:^|;)("(?:[^"]|"")*"|[^;]*)'),
)
_SQL_ROW = r"\(((?:'[^']{0,999}'|[^()']|\([^()]{0,99}\)){1,999})\)"
_SQL_INSERT = rf"(?i)\(([^()]{{1,999}})\)\s{{0,40}}values((?:\s{{0,40}}{_SQL_ROW},?)+)"
_SQL_CELL = r"""((?:'[^']*'|"[^"]*"|\([^()]*\)|[^,()'"])+)"""
_HTML_ROW = r"<tr\b((?:[^<]|<(?!/?tr\b))*)"
_HTML_CELL = r"<t[dh]\b[^<>]*>(?:<\w+>){0,3}([^<]*)"


class Cell(NamedTuple):
    text: str
    start: int
    column: int  # its number in the row; in a table that is laid out with spaces, its distance from the margin


def in_tables(text: str, names: list[int]) -> Iterator[Span]:
    """Yield the secrets in table cells. `names` are the offsets of the secret names that could be headings."""
    for head, *rows in _tables(text, names):
        is_heading = all(len(cell.text) <= _LONGEST_HEADING and grade(cell.text) < CHOSEN for cell in head)
        headings = {cell.column: cell.text for cell in head} if is_heading else {}
        # With no rule below it, what looks like the first column's heading may be the first row's name.
        is_ruled = bool(head and rows and rows[0]) and text.count("\n", head[0].start, rows[0][0].start) > 1
        for row in rows:
            # Numbers are often aligned on the right, so a full row goes by the order of its cells.
            for above, cell in zip(head if len(row) == len(head) else row, row):
                least = ODD if cell is row[0] and not is_ruled else WORDS
                yield from _secret_in_cell(cell, headings.get(above.column, ""), least)
        has_values = len(head) > 1 and head[1].text.lower() == "value"
        for row in (head, *rows):
            if len(row) > 1 and (len(row) == 2 or has_values or "|" in text[row[0].start : row[1].start]):
                yield from _secret_in_cell(row[1], row[0].text, WORDS if has_values else CHOSEN)


def _secret_in_cell(cell: Cell, heading: str, least: int) -> Iterator[Span]:
    name = re.split(r" ?[(/:]| (?:for|or|of) ", heading)[0].replace("words", "word")
    if len(name) > _LONGEST_HEADING or name.count(" ") > 2 or not name.replace(" ", "").replace("-", "").isidentifier():
        return
    kind, needed = ("password", ODD) if name.lower() == "pin" else classify_name(name)
    account, slash, value = cell.text.partition(" (")[0].rstrip("`").rpartition(" / ")
    start = cell.start + len(account + slash)
    if kind and is_password_or_key(value, kind, max(least, needed, WORDS if kind == "password" else ODD)):
        yield kind, start, start + len(value)


def _tables(text: str, names: list[int]) -> Iterator[list[list[Cell]]]:
    """The rows of each table that has one of `names` in it, and of every SQL insert and HTML table."""
    lines = [line for line in re.finditer(r"(?m)^.*$", text) if line[0].strip(_RULE) or not line[0].strip()]
    starts = [line.start() for line in lines]
    named = sorted({bisect_right(starts, name) - 1 for name in names})
    for sign, cell in _LAYOUTS:
        is_row = re.compile(sign).search
        end = 0
        for first in named:
            if first >= end and is_row(lines[first][0]):
                done, end, width = end, first + 1, len(re.findall(cell, lines[first][0]))
                while first > done and is_row(above := lines[first - 1][0]) and len(re.findall(cell, above)) == width:
                    first -= 1
                while end < len(lines) and is_row(lines[end][0]):
                    end += 1
                yield [_cells(cell, line[0], line.start()) for line in lines[first:end]]
    if "values" in text.lower():
        for insert in re.finditer(_SQL_INSERT, text):
            rows = re.compile(_SQL_ROW).finditer(text, *insert.span(2))
            yield [_cells(_SQL_CELL, row[1], row.start(1)) for row in (insert, *rows)]
    if "<tr" in text:
        for table in re.finditer(r"<tr\b(?:[^<]|<(?!/table))*", text):
            rows = re.compile(_HTML_ROW).finditer(text, *table.span())
            yield [_cells(_HTML_CELL, row[1], row.start(1)) for row in rows]


def _cells(pattern: str, row: str, at: int) -> list[Cell]:
    cells = []
    for number, match in enumerate(re.finditer(pattern, row)):
        text = match[1].strip()
        for wrapper in ("**", "`", '"', "'"):
            if text.startswith(wrapper) and text.endswith(wrapper):
                text = text[len(wrapper) : -len(wrapper)]
        start = match.start(1) + match[1].find(text)
        cells.append(Cell(text, at + start, match.start() if pattern == _ALIGNED else number))
    return cells
