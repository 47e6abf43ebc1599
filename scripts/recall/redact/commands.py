"""Secrets that are known by the command that takes them: in its arguments, a pipe, a here-string or a here-document."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall.redact.characters import Span, word_set
from recall.redact.names import LONGEST_NAME, classify_name
from recall.redact.values import CHOSEN, ODD, RANDOM, WORDS, grade

# Commands that store secrets: any value is one.
_STORES = (
    r"(?:secrets?(?:[ :]|(?<=secrets) versions )(?:set|put|add|create|update|import)|create secret generic"
    r"|(?:create|update)-secret|put-secret-value|kv (?:put|patch)|config set(?=[^\n]{0,99} --secret\b)"
    r"|put-parameter(?=(?:[^\n]|(?<=\\)\n){0,400}SecureString)|encrypt_string|(?:pass|gopass) insert"
    r"|secret-tool store|keyring set|rabbitmqctl (?:add_user|change_password))"
)
# Commands that store any setting: the name or the value has to look secret.
_SETTINGS = (
    r"(?:(?:env|config|variables?|vars|configure)[ :](?:add|set|update|create)|put-parameter|vault write"
    r"|variables --set)"
)
# These read a password or a token, and nothing else, from their input.
_LOGINS = (
    r"(?:sudo -\w{0,3}S|chpasswd|passwd --stdin|--(?:password|token|passphrase)-(?:stdin|fd)|--with-(?:token|api-key)"
    r"|cryptsetup|kinit|vault login)"
)
_COMMAND = rf"(?<![\w])(?:({_STORES})|({_SETTINGS})|{_LOGINS})(?![\w-])"

_WORD = r"""(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|\$\([^()\n]*\)|\\.|[^\s"'`|;&<>\\])+"""
_GAP = r"(?:[ \t]|\\\r?\n)"
_ARGUMENT = rf"{_GAP}+({_WORD})"
_PIPED = (
    rf"(?:\b(?:echo|printf|yes|Write-Output)(?: -[neE]+| --)*(?: ['\"]?%s(?:\\n)?['\"]?)? +|(?m:^)(?=['\"]))({_WORD})"
    rf"{_GAP}*\|(?:\s*(?:tr|base64)\b[^|\n]*\|)?(?:\s|\\\n)*[^|;&\n]*\Z"
)
_HERE = rf"""{_GAP}*(?:<<< *({_WORD})|<<-? ?['"]?\w+['"]?\r?\n\s*(\S+)\r?\n)"""
_HERE_BEFORE = r"""<<-? ?['"]?\w+['"]? *\|[^|\n]*\n\s*(\S+)\r?\n"""
_VALUE_FLAG = r"(?:--(?:body|value|secret-string|secret-value|string-value|plaintext|data)(?:=|$)|-b|-v$)"
_SWITCHES = word_set("--secret --masked --sensitive --global --force --prod --stage --overwrite --path --")

_REACH = 400  # characters before a command in which its pipe is looked for
_MOST_ARGUMENTS = 40
_NEVER = RANDOM + 1  # a grade that no value has
# Last words of settings that are stored beside secrets, but are public.
_PUBLIC = word_set("user username host hostname port url uri region env email name id bucket domain version database")


def in_commands(text: str) -> Iterator[Span]:
    done = 0
    for command in re.finditer(_COMMAND, text):
        if command.start() < done:
            continue
        arguments, done = _arguments(text, command.end())
        is_store, is_login = bool(command[1]), not command.lastindex
        name, given = ("", []) if is_login else _name_and_values(arguments, command[0], is_store)
        takes_password = is_login and not command[0].startswith("--with-")  # as in `--with-token`
        piped = _stdin_spans(text, command.start(), done)
        for own_name, start, end in given + [(name, *span) for span in piped]:
            start, end = _unquoted(text, start, end)
            kind, least = ("password", WORDS) if takes_password else _kind_and_grade(own_name, is_store)
            if grade(text[start:end]) >= least and "$(" not in text[start:end]:
                yield kind, start, end


def _kind_and_grade(name: str, is_store: bool) -> tuple[str, int]:
    """The kind of secret that is set under this name, and the least grade of value that can be one."""
    kind, least = classify_name(name[-LONGEST_NAME:])
    is_public = name.lower().replace("-", "_").rpartition("_")[2] in _PUBLIC or "PUBLIC" in name
    if is_store:
        return kind or "secret", CHOSEN if is_public else WORDS
    if kind:
        return kind, min(least, ODD)
    return "secret", _NEVER if is_public else CHOSEN


def _arguments(text: str, at: int) -> tuple[list[re.Match[str]], int]:
    arguments: list[re.Match[str]] = []
    while len(arguments) < _MOST_ARGUMENTS and (match := re.compile(_ARGUMENT).match(text, at)) and match[1][0] != "#":
        arguments.append(match)
        at = match.end()
    return arguments, at


def _name_and_values(
    arguments: list[re.Match[str]], command: str, is_store: bool
) -> tuple[str, list[tuple[str, int, int]]]:
    """The name that a command sets, and the values among its arguments, each with its name and its place."""
    values: list[tuple[str, int, int]] = []
    operands = []
    name = flag = ""
    for argument in arguments:
        word, (start, end) = argument[1], argument.span(1)
        if flag in ("--name", "-n", "--key", "--secret-id"):
            name = word.strip("\"'")
        elif re.fullmatch(_VALUE_FLAG, flag):
            values.append(("", start, end))
        elif (joined := re.match(_VALUE_FLAG, word)) and joined.end() < len(word):
            values.append(("", start + joined.end(), end))
        elif pair := re.match(r"""(?:--from-literal=)?(["']?)(\w[\w.:-]*)=(?=[^@=])""", word):
            values.append((pair[2], start + pair.end(), end - len(pair[1])))
        elif not word.startswith("-") and (not flag or flag in _SWITCHES):
            operands.append(argument)
        flag = word if word.startswith("-") and "=" not in word and not re.match("-b.", word) else ""
    name = name or (operands[0][1].strip("\"'") if operands else "")
    if not values and operands:  # `NAME VALUE`, unless the word after the name is an environment, a file or prose
        last = operands[min(1, len(operands) - 1)]
        is_quoted = last[1][0] in "\"'" and (is_store or len(operands) > 1)
        is_pair = command.endswith((":set", "secrets set")) and len(operands) == 2
        is_named = is_pair and classify_name(name[-LONGEST_NAME:])[0]
        if last[1].strip("\"'") != name and (is_quoted or is_named or grade(last[1].rstrip(".,")) >= CHOSEN):
            values.append((name, *last.span(1)))
    return name, [(own_name or name, start, end) for own_name, start, end in values]


def _stdin_spans(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Return the places of the literal text that is fed to the command at `text[start:end]`."""
    first = max(0, start - _REACH)
    found = [re.compile(_HERE).match(text, end)]
    if (pipe := text.rfind("|", first, start)) >= 0:
        found.append(re.compile(_PIPED).search(text, first, start))
        found.append(re.compile(_HERE_BEFORE).search(text, max(0, pipe - 40), end + _REACH))
    return [match.span(match.lastindex or 0) for match in found if match]


def _unquoted(text: str, start: int, end: int) -> tuple[int, int]:
    if end - start > 1 and text[start] in "\"'" and text[end - 1] == text[start]:
        start, end = start + 1, end - 1
    return start, start + len(text[start:end].removesuffix("\\n"))
