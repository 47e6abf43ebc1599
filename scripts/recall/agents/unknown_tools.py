"""The files that a tool changes, for tools that Recall does not know."""

from __future__ import annotations

import re

from recall.agents.json_rows import Row, object_at, objects_at, text_at

_CONTENT = "body code content contents data diff edit edits patch repl replacement source str string text".split()
_BATCHES = "changes edits file files operations patches replacements".split()
_WRITING = frozenset("append edit insert patch replace write".split())
_OTHER_WORK = frozenset("check comment execute find get grep lint list query read run search send upload view".split())
_REMOTE = frozenset("bucket host method owner repo repository url".split())


def written_by(tool: str, arguments: Row) -> list[str]:
    """The files that an unknown tool, such as an MCP server's, has changed: each path that it was given content for."""
    name = set(_words(tool))
    if "recall" in name or (name & _OTHER_WORK and not name & _WRITING) or _is_elsewhere(arguments):
        return []
    # A review's comments and a mail's attachments have paths and content too.
    batches = [key for key in arguments if name & _WRITING or _words(key)[-1] in _BATCHES]
    nested = [each for key in batches for each in objects_at(arguments, key) or [object_at(arguments, key)]]
    return list(filter(None, map(_path_with_content, [arguments, *nested])))


def _is_elsewhere(arguments: Row) -> bool:
    """Whether the change is made on another machine, or only tried."""
    return bool(_REMOTE & arguments.keys() or arguments.get("dryRun") or arguments.get("dry_run"))


def _path_with_content(arguments: Row) -> str:
    keys = {key: _words(key) for key in arguments}
    has_content = any(keys[key][-1] in _CONTENT and isinstance(value, (str, list)) for key, value in arguments.items())
    if not has_content or _is_elsewhere(arguments):
        return ""
    # A `name_path` is that of a symbol.
    named = (key for key, words in keys.items() if words[0] != "name" and words[-1] not in _CONTENT)
    paths = (text_at(arguments, key) for key in named if {"path", "file", "filename", "filepath"} & {*keys[key]})
    return next((path for path in paths if path and "://" not in path and "\n" not in path), "")


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)] or [""]
