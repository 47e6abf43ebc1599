"""Copying the committed, always-on rules into a marked block of AGENTS.md, and importing that where it is not read."""

from __future__ import annotations

import os
import stat
from typing import NamedTuple

from recall.agents.instruction_files import AGENTS, Rule
from recall.base import files
from recall.base.errors import RecallError
from recall.capture.sanitize import scrub
from recall.store.settings import Settings
from recall.text.wording import wording
from recall.upkeep.instructions.survey import by_agent, committed

_BEGIN = "<!-- recall:rules begin."
_END = "<!-- recall:rules end -->"
_NOTICE = f"{_BEGIN} `recall rules --write` makes this block: edit the files that it names instead. -->"
_NEW_FILE_MODE = 0o666  # less the umask, like any other file of the project


class Change(NamedTuple):
    path: str  # relative to the top
    before: str
    after: str


class Plan(NamedTuple):
    changes: list[Change]
    copied: list[Rule]
    withheld: list[Rule]  # always on, but not committed


def plan(top: str, settings: Settings) -> Plan:
    agents = _read(top, AGENTS)
    head, tail = _around_block(agents.before)
    readers = by_agent(top).values()
    every = {rule.path: rule for reader in readers for rule in reader.rules}
    rules = [rule for rule in every.values() if rule.is_always_on and rule.path != agents.path and not rule.is_override]
    shareable = committed(top, [agents.path, *(rule.path for rule in rules)])
    if shareable is None:
        raise RecallError("Only committed rules are copied, and git cannot tell which are", "Run this in a repository.")
    copied, known = [], wording(head + tail)
    for rule in rules:
        if rule.path in shareable and wording(rule.text) not in known:
            copied.append(rule)
            known += f" {wording(rule.text)}"
    changes = [agents._replace(after=_with_block(agents.before, copied, settings))]
    for reader in (each for each in readers if each.importer):
        own = _read(top, reader.importer)
        if changes[0].after and all(own.path != each.path for each in changes) and not _imports_agents(reader.rules):
            changes.append(own._replace(after=_joined(own.before, f"@{AGENTS}\n")))
    withheld = [rule for rule in rules if rule.path not in shareable and rule.text]
    return Plan([change for change in changes if change.after != change.before], copied, withheld)


def apply(top: str, changes: list[Change]) -> None:
    for change in changes:
        if _read(top, change.path).before != change.before:
            raise RecallError(f"{change.path} has changed since the diff was made", "Run the command again.")
    for change in changes:
        path = os.path.join(top, change.path)
        mode = stat.S_IMODE(os.stat(path).st_mode) if os.path.exists(path) else _NEW_FILE_MODE
        files.replace(path, change.after.encode(), mode=mode, durable=True)


def _read(top: str, name: str) -> Change:
    """The file as a `Change` that changes nothing yet. Its line ends and byte-order mark are kept."""
    real = os.path.realpath(os.path.join(top, name))
    is_markdown = real.lower().endswith(".md") and (os.path.isfile(real) or not os.path.lexists(real))
    if not files.is_inside(real, top) or not is_markdown:
        raise RecallError(f"{name} does not lead to a Markdown file in the project", "Make it an ordinary file.")
    try:
        text = files.read(real).decode()
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise RecallError(f"{name} is not in UTF-8, so nothing was changed", "Save it as UTF-8, as agents expect.")
    return Change(os.path.relpath(real, top).replace(os.sep, "/"), text, text)


def _around_block(text: str) -> tuple[str, str]:
    if _BEGIN not in text and _END not in text:
        return text, ""
    head, _, rest = text.partition(_BEGIN)
    if (text.count(_BEGIN), text.count(_END), rest.count(_END)) != (1, 1, 1):
        raise RecallError(f"The marks around Recall's block in {AGENTS} are damaged", "Delete what is left of it.")
    return head, rest.partition(_END)[2].removeprefix("\r").removeprefix("\n")


def _with_block(text: str, rules: list[Rule], settings: Settings) -> str:
    head, tail = _around_block(text)
    if not rules:
        return head + tail
    sections = [f"<!-- From {rule.path} -->\n{scrub(rule.text, settings)}" for rule in rules]
    inside = "\n\n".join(sections).replace("<!-- recall:rules", "<!-- recall rules")
    block = f"{_NOTICE}\n\n{inside}\n\n{_END}\n"
    return head + block.replace("\n", _line_end(text)) + tail if _BEGIN in text else _joined(text, block)


def _joined(text: str, addition: str) -> str:
    if text.strip():
        addition = ("\n" if text.endswith("\n") else "\n\n") + addition
    return text + addition.replace("\n", _line_end(text))


def _line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _imports_agents(rules: list[Rule]) -> bool:
    """A personal file does not count, since teammates lack it."""
    shared = [rule for rule in rules if rule.is_always_on and ".local." not in rule.path]
    return any(os.path.normpath(path) == AGENTS for rule in shared for path in rule.imports)
