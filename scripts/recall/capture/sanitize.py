"""Making a raw turn fit to store: first redaction, and only then relative paths, reflowing and clipping."""

from __future__ import annotations

import os
from itertools import takewhile

from recall import agents
from recall.base import files
from recall.base.drives import spellings
from recall.base.turn import COMMAND, FILE, MESSAGE_KINDS, USER_KINDS, Entry
from recall.git.checkout import find_checkout
from recall.redact import drop_private, redact
from recall.redact.conversation import MAX_PROSE_CHARS, cached_secrets
from recall.redact.private import PRIVATE
from recall.redact.scan import NOTHING_KNOWN, Known, hide_known
from recall.store.project import Project
from recall.store.settings import Settings

MAX_LINE_CHARS = 500  # a command, a question or a task; what is longer is a script
_MARGIN_CHARS = 20_000  # longer than any secret with its name, so that none is cut before it is recognised
_SUBAGENT_WORKTREES = tuple(filter(None, (traits.subagent_worktrees for traits in agents.all_traits())))


def scrub(text: str, settings: Settings, question: str = "", known: Known = NOTHING_KNOWN) -> str:
    """The one way for text to reach the disk."""
    text = drop_private(text)
    if settings.redact and (known or cached_secrets(text, settings.redact_patterns, question)):
        return redact(text, settings.redact_patterns, question, known)
    return hide_known(text, known)


def sanitize(
    entry: Entry, settings: Settings, bases: tuple[str, ...], question: str = "", known: Known = NOTHING_KNOWN
) -> Entry:
    """`question` is what the entry may answer, and `known` what its session has hidden so far."""
    if known:  # a password that is the project's name is no secret, and a private name may be in its path
        names = set(map(os.path.basename, bases))
        known = {text: kind for text, kind in known.items() if kind == PRIVATE or text not in names}
        entry = entry if entry.kind in USER_KINDS else entry._replace(text=_relative(entry.text, bases))
    text = _scrub_ends(entry.text, settings, question, known)
    detail = entry.detail and _scrub_ends(entry.detail, settings, "", known)
    if entry.kind == FILE:
        text = text.replace("\\", "/") if text[1:3] in (":\\", ":/") else text
        bases = tuple(base.replace("\\", "/") for base in bases)
    if entry.kind not in USER_KINDS:
        text = _relative(text, bases)
    for start in filter(text.startswith, _SUBAGENT_WORKTREES if entry.kind == FILE else ()):
        text = text[len(start) :].partition("/")[2]
    if entry.kind == COMMAND:
        text = _one_line(text)
    limit = MAX_PROSE_CHARS if entry.kind in MESSAGE_KINDS else MAX_LINE_CHARS
    return Entry(entry.kind, _clip(text, limit), entry.status, _clip(_relative(detail, bases), MAX_LINE_CHARS))


def _scrub_ends(text: str, settings: Settings, question: str, known: Known) -> str:
    """Of a huge text only the ends are kept, so only they are redacted, each with a margin that is then dropped."""
    text = drop_private(text)
    if len(text) <= MAX_PROSE_CHARS + 2 * _MARGIN_CHARS:
        return scrub(text, settings, question, known)
    head_chars, tail_chars = MAX_PROSE_CHARS * 3 // 4 - 50, MAX_PROSE_CHARS // 4  # 50 for the mark between them
    head = scrub(text[: head_chars + _MARGIN_CHARS], settings, question, known)[:-_MARGIN_CHARS][:head_chars]
    tail = scrub(text[-tail_chars - _MARGIN_CHARS :], settings, "", known)[_MARGIN_CHARS:][-tail_chars:]
    return f"{head} […{len(text) - len(head) - len(tail):,} characters left out…] {tail}"


def relative_folder(folder: str, project: Project) -> str:
    """A session's launch folder from the project's top; empty for the top itself, or if it is outside."""
    inside = _relative(folder, path_bases(project, folder)) if folder else "."
    return "" if inside in (".", "./", folder) else scrub(inside.replace("\\", "/"), project.settings)


def path_bases(project: Project, folder: str) -> tuple[str, ...]:
    """The folders that stand for the project's top in a turn that was recorded in `folder`, innermost first."""
    bases = {project.root, project.top}
    if os.path.isabs(folder) and os.path.isdir(folder):
        real = os.path.realpath(folder)
        checkout = find_checkout(real)
        is_submodule = checkout and checkout.main_top == checkout.top and files.is_inside(real, project.root)
        holding = next((base for base in bases if files.is_inside(real, base)), real)
        top = checkout.top if checkout and not is_submodule else holding
        # The client may know the same folder by a path that goes through a link.
        bases |= {top, folder.removesuffix(real[len(top) :])}
    elif "worktrees/" in (slashed := folder.replace(os.sep, "/")):  # since removed
        before, mark, after = slashed.rpartition("worktrees/")
        bases.add(before + mark + after.partition("/")[0])
    elif not any(files.is_inside(folder, base) for base in bases):
        bases.add(folder.rstrip("/\\"))
    return tuple(sorted({name for base in bases if len(base) > 1 for name in spellings(base)}, key=len, reverse=True))


def _relative(text: str, bases: tuple[str, ...]) -> str:
    for base in bases:
        if base in text:
            for going_there in (f"cd {base} && ", f'cd "{base}" && '):
                text = text.removeprefix(going_there)
            first, *rests = text.split(base)
            pieces = [first]
            for rest in rests:
                before = pieces[-1][-1:]
                if _is_in_name(before) or before == "/" or _is_in_name(rest[:1]):
                    pieces += [base, rest]  # part of another path
                else:
                    pieces.append(rest[1:] if rest[:1] in ("/", "\\") and rest[1:2].strip() else f".{rest}")
            text = "".join(pieces)
    return text


def _is_in_name(character: str) -> bool:
    return character.isalnum() or character in ("_", "-", ".", "~")


def _one_line(command: str) -> str:
    """The command's lines joined by "↵". A here-document is the body of a file or a message, and is left out."""
    if "\n" not in command:
        return command
    kept, terminator = [], ""
    for line in map(str.strip, command.replace("\\\n", " ").split("\n")):
        if terminator:
            terminator = "" if line == terminator else terminator
        elif line:
            terminator = _terminator(line)
            kept.append(f"{line} …" if terminator else line)
    return " ↵ ".join(kept)


def _terminator(line: str) -> str:
    """The word that ends the here-document which `line` opens, if it opens one."""
    rest = line.replace("<<<", "").partition("<<")[2].lstrip("- '\"\\")
    word = "".join(takewhile(lambda character: character.isalnum() or character == "_", rest))
    return word if word.isidentifier() else ""


def _clip(text: str, limit: int) -> str:
    is_clipped = text.startswith(" […", limit * 3 // 4) and len(text) <= limit + 50  # as when it arrives by sync
    if len(text) <= limit or is_clipped:
        return text
    return f"{text[: limit * 3 // 4]} […{len(text) - limit:,} characters left out…] {text[-(limit // 4) :]}"
