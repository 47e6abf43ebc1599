"""Cutting a POSIX command line into words and operators. Unlike `shlex`, it knows here-documents and `$(…)`."""

from __future__ import annotations

import re
from collections.abc import Iterator

_OPERATORS = frozenset({"<<<", "<<-", "&>>", "&&", "||", "|&", "<<", ">>", ">&", "&>", ">|", *"|&;()<>\n"})
_WORD_ENDS = frozenset(" \t\r|&;()<>\n")
_SPECIAL = _WORD_ENDS | frozenset("'\"\\$`")
_NEXT_SPECIAL = re.compile(r"""[ \t\r|&;()<>\n'"\\$`]""")
_DEEPEST = 20  # substitutions inside one another

HERE_DOCUMENT = "<<"


class Scanner:
    def __init__(self, line: str, variables: dict[str, str], start: int = 0, depth: int = 0) -> None:
        """`variables` are looked up as each word is read. Any other expansion stays in its word, with a `$`."""
        self._line, self._variables, self._at, self._depth = line, variables, start, depth
        self._resume_at = 0  # where the next line begins, past this line's here-documents
        self.typed = ""  # the latest word as it was written, quotes and all

    def tokens(self) -> Iterator[tuple[str, str]]:
        """Pairs of an operator and a word. A redirection has both; a here-document's word is its body."""
        line = self._line
        while (start := self._skip_blanks()) < len(line):
            first = line[start]
            if first == "#":
                self._at = self._find("\n", start)
            elif first == "(" and line.startswith("((", start):  # arithmetic, in which ">" compares
                self._at = self._find("))", start) + 2
            elif first in "12" and line.startswith(">", start + 1):
                self._at += 1
            elif first not in _WORD_ENDS:
                word = self._word()
                self.typed = line[start : self._at]
                yield "", word
            else:
                yield self._operator()

    def _operator(self) -> tuple[str, str]:
        operator = self._line[self._at : self._at + 3]
        while operator not in _OPERATORS:
            operator = operator[:-1]
        self._at += len(operator)
        if operator == "\n":
            self._at = max(self._at, self._resume_at)
        if "<" not in operator and ">" not in operator:
            return operator, ""
        self._skip_blanks()
        word = self._word()
        if operator.startswith(HERE_DOCUMENT):
            return HERE_DOCUMENT, word if operator == "<<<" else self._body(word)
        return operator, word

    def _body(self, terminator: str) -> str:
        start = end = max(self._find("\n", self._at) + 1, self._resume_at)
        while end < len(self._line) and self._line[end : (stop := self._find("\n", end))].strip() != terminator:
            end = stop + 1
        self._resume_at = self._find("\n", end) + 1
        return self._line[start:end]

    def _word(self) -> str:
        line, is_quoted = self._line, False
        pieces = [self._plain_text()]
        while self._at < len(line) and (is_quoted or line[self._at] not in _WORD_ENDS):
            character = line[self._at]
            self._at += 1
            if character == '"':
                is_quoted = not is_quoted
            elif character == "'" and not is_quoted:
                pieces.append(self._up_to("'"))
            elif character == "`":
                pieces.append(f"$({self._up_to('`')})")
            elif character == "$":
                pieces.append(self._expansion())
            elif character == "\\" and self._is_escapable(line[self._at : self._at + 1], is_quoted):
                pieces.append(line[self._at].strip("\n"))
                self._at += 1
            else:
                pieces.append(character)
            pieces.append(self._plain_text())
        return "".join(pieces)

    def _plain_text(self) -> str:
        """Read up to the next character that means something to the shell."""
        start, special = self._at, _NEXT_SPECIAL.search(self._line, self._at)
        self._at = special.start() if special else len(self._line)
        return self._line[start : self._at]

    @staticmethod
    def _is_escapable(character: str, is_quoted: bool) -> bool:
        """A backslash before a letter is kept, since it is likelier part of a Windows path than an escape."""
        return character in (('"', "\\", "$", "`", "\n") if is_quoted else _SPECIAL)

    def _expansion(self) -> str:
        line, start = self._line, self._at
        if line.startswith("(", start) and self._depth < _DEEPEST:
            return self._substitution()
        if line.startswith("{", start):
            name = self._up_to("}")[1:]
        else:
            while line[self._at : self._at + 1].isalnum() or line.startswith("_", self._at):
                self._at += 1
            name = line[start : self._at]
        return self._variables.get(name, f"${name}")

    def _substitution(self) -> str:
        """`$(cat <<EOF … EOF)`, the usual way to give a commit its message, yields the message."""
        inner = Scanner(self._line, self._variables, self._at + 1, self._depth + 1)
        tokens, unclosed = [], 1
        for token in inner.tokens():
            unclosed += (token[0] == "(") - (token[0] == ")")
            if not unclosed:
                break
            tokens.append(token)
        self._at = inner._at
        is_text = len(tokens) > 1 and tokens[0] == ("", "cat") and tokens[1][0] == HERE_DOCUMENT
        return tokens[1][1].rstrip("\n") if is_text else f"$({tokens[0][1] if tokens else ''})"

    def _up_to(self, closing: str) -> str:
        start, end = self._at, self._find(closing, self._at)
        self._at = end + 1
        return self._line[start:end]

    def _find(self, text: str, start: int) -> int:
        found = self._line.find(text, start)
        return len(self._line) if found < 0 else found

    def _skip_blanks(self) -> int:
        while self._line.startswith((" ", "\t", "\r", "\\\n"), self._at):
            self._at += 2 if self._line[self._at] == "\\" else 1
        return self._at
