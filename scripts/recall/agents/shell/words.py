"""Cutting a POSIX command line into words and operators. Unlike `shlex`, it knows here-documents and `$(…)`."""

from __future__ import annotations

import re
from collections.abc import Iterator

_BLANKS = re.compile(r"(?:[ \t\r]|\\\n)+")
# A comment, arithmetic (in which ">" compares), or the number of a stream that is redirected.
_IGNORED = re.compile(r"(?s)#[^\n]*|\(\(.*?(?:\)\)|\Z)|[12](?=>)")
_OPERATOR = re.compile(r"<<[<-]?|&>>?|&&|\|[|&]|>[>&|]|[|&;()<>\n]")
_PLAIN_TEXT = re.compile(r"""[^ \t\r|&;()<>\n'"\\$`]+""")
_NAME = re.compile(r"\w+")
_WORD_ENDS = frozenset(" \t\r|&;()<>\n")
# A backslash before a letter is kept, since it is likelier part of a Windows path than an escape.
_ESCAPABLE_IN_QUOTES = frozenset('"\\$`\n')
_ESCAPABLE = _ESCAPABLE_IN_QUOTES | _WORD_ENDS | {"'"}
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
        while (start := self._at) < len(self._line):
            if self._take(_BLANKS) or self._take(_IGNORED):
                continue
            operator = self._take(_OPERATOR)
            if not operator:
                word = self._word()
                self.typed = self._line[start : self._at]
                yield "", word
            elif "<" in operator or ">" in operator:
                yield self._redirection(operator)
            else:
                if operator == "\n":
                    self._at = max(self._at, self._resume_at)
                yield operator, ""

    def _redirection(self, operator: str) -> tuple[str, str]:
        self._take(_BLANKS)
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
        pieces = [self._take(_PLAIN_TEXT)]
        while self._at < len(line) and (is_quoted or line[self._at] not in _WORD_ENDS):
            character, following = line[self._at], line[self._at + 1 : self._at + 2]
            self._at += 1
            if character == '"':
                is_quoted = not is_quoted
            elif character == "'" and not is_quoted:
                pieces.append(self._up_to("'"))
            elif character == "`":
                pieces.append(f"$({self._up_to('`')})")
            elif character == "$":
                pieces.append(self._expansion())
            elif character == "\\" and following in (_ESCAPABLE_IN_QUOTES if is_quoted else _ESCAPABLE):
                pieces.append(following.strip("\n"))
                self._at += 1
            else:
                pieces.append(character)
            pieces.append(self._take(_PLAIN_TEXT))
        return "".join(pieces)

    def _expansion(self) -> str:
        if self._line.startswith("(", self._at) and self._depth < _DEEPEST:
            return self._substitution()
        name = self._up_to("}")[1:] if self._line.startswith("{", self._at) else self._take(_NAME)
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

    def _take(self, pattern: re.Pattern[str]) -> str:
        """Read what matches here, if anything does."""
        text = found[0] if (found := pattern.match(self._line, self._at)) else ""
        self._at += len(text)
        return text
