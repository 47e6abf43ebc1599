"""Keeping the safe copy of the user's own notes in step with the store. Call with the store locked."""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress

from recall.base import clock, files, front_matter
from recall.base.ids import stable_id
from recall.base.turn import plain_author
from recall.git import tracking
from recall.history import backup
from recall.history.backup import NOTES_SEEN, SET_ASIDE, Seen
from recall.store import authors, consent, exclusions
from recall.store.project import DELETED, FORGOTTEN, GITIGNORE, NOTES, NOTHING, Project

WRITTEN_BY = "written_by"
_MAX_BYTES = 1_000_000  # more than any file that is read as a note
_CREATED = r"(?m)^created: \S+T\S+$"


def keep(project: Project) -> list[str]:
    """Copy what is new, and put back what git took. Returns the names of the notes that were set aside."""
    store, copy = project.path(NOTES), backup.path(project, NOTES)
    seen = backup.last_seen(project, NOTES_SEEN)
    known = _known_stamps(project) if seen.shared == project.consent else {}
    stamps, copied = stamps_in(store), names_in(copy)
    changed = [name for name, stamp in stamps.items() if known.get(stable_id(name)) != stamp]
    missing = [name for name in copied if name not in stamps]
    gone = []
    if changed or missing:
        tracked = (project.checkout and tracking.in_index(store)) or set()
        forgotten = exclusions.load(project, FORGOTTEN).ids
        theirs = only_hidden(project) if tracked and forgotten else set()
        for name in changed:
            path, kept = os.path.join(store, name), os.path.join(copy, name)
            content = files.read(path)
            if name in copied and _is_blank(content):
                gone.append(set_aside(project, name, files.read(kept)))
                continue
            if note_key(name, content) in forgotten and name not in theirs and _is_rewritten(project, path, forgotten):
                content = re.sub(_CREATED, f"created: {clock.now()}", files.skim(content), count=1).encode()
                write(path, content)  # as a note of its own, which that forgetting does not reach
            if note_key(name, content) in forgotten:  # git or a stale editor has brought it back
                files.remove(kept)
                if name not in theirs:
                    files.remove(path)
            elif name not in tracked or (name in copied and not tracking.is_unchanged(store, name)):
                write(kept, content)
            elif name in copied and project.consent == NOTHING and not tracking.knows_content(store, kept):
                _save_overwritten(project, name)
            if files.read(backup.path(project, SET_ASIDE, NOTES, name)) == content:
                files.remove(backup.path(project, SET_ASIDE, NOTES, name))
        gone += _account_for(project, missing, seen, tracked, stamps.keys() - copied) if missing else []
        stamps = stamps_in(store)
    known = {stable_id(name): stamp for name, stamp in stamps.items()}  # a name is made of its note's words
    backup.note_seen(project, NOTES_SEEN, json.dumps(known).encode())
    return gone


def are_shared(project: Project) -> bool:
    """Alone, or with the history; by the user or by a teammate."""
    return consent.opened_to_git(project) != NOTHING


def left_to_git(project: Project) -> set[str]:
    """The names of the notes that Recall does not change: those that git tracks, where the user shares none."""
    is_reader = project.checkout and project.consent == NOTHING
    return (tracking.in_index(project.path(NOTES)) or set()) if is_reader else set()


def only_hidden(project: Project) -> set[str]:
    """The names of the notes whose files `forget` leaves alone: those left to git, and teammates' that git tracks."""
    folder = project.path(NOTES)
    if project.consent == NOTHING:
        return left_to_git(project)
    tracked = names_in(folder) & (tracking.in_index(folder) or set())
    writers = {name: writer_of(files.read(os.path.join(folder, name), _MAX_BYTES)) for name in tracked}
    if not all(writers.values()) and authors.own_author(project):  # one written by hand is its first committer's
        added = tracking.changed_by(folder, ".", "HEAD", "--diff-filter=A")
        writers = {name: writer or added.get(name, "") for name, writer in writers.items()}
    teammates = authors.teammates(project, writers.values())
    return {name for name, writer in writers.items() if writer in teammates}


def hidden_keys(project: Project) -> frozenset[str]:
    """Forgetting such a note leaves its file in place, so whoever reads the notes passes over those with these keys."""
    was_shared = os.path.exists(project.path(NOTES, GITIGNORE))  # which `consent` puts there
    may_have_any = project.checkout and (was_shared or are_shared(project) or project.has_local_history)
    return exclusions.load(project, FORGOTTEN).ids if may_have_any else frozenset()


def note_key(name: str, content: bytes) -> str:
    """What stands for a note among the forgotten. A later note of the same name has another."""
    return stable_id(NOTES, os.path.basename(name), _identity(content))


def text_key(content: bytes) -> str:
    """What stands for a forgotten note's words, by which its file is told from one that was saved with others."""
    return stable_id(NOTES, _identity(content), *files.skim(content).split("\n---\n", 1)[-1].split())


def _is_rewritten(project: Project, path: str, forgotten: frozenset[str]) -> bool:
    is_from_git = project.checkout and tracking.knows_content(project.store, path)
    return not is_from_git and text_key(files.read(path)) not in forgotten


def _identity(content: bytes) -> str:
    text = files.skim(content)
    created = re.search(_CREATED, text)
    return created[0] if created else text


def writer_of(content: bytes) -> str:
    """Whom a note's file names as its writer, even if it cannot be read as a note."""
    try:
        return plain_author(front_matter.read(files.skim(content)).text(WRITTEN_BY))
    except ValueError:
        return ""


def names_in(folder: str) -> set[str]:
    """Relative, with slashes. Links and hidden files are passed over."""
    names = set()
    for parent, folders, own in () if os.path.islink(folder) else os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "."]
        for path in (os.path.join(parent, name) for name in own if name.lower().endswith((".md", ".markdown"))):
            if os.path.isfile(path) and not os.path.islink(path) and os.path.basename(path)[0] != ".":
                names.add(path[len(folder) + 1 :].replace(os.sep, "/"))
    return names


def move_all(source: str, target: str) -> None:
    """Where both folders have a note of one name, and the two differ, both stay."""
    for name in names_in(source):
        content, there = files.read(os.path.join(source, name)), files.read(os.path.join(target, name))
        new_name = name if there == content or _is_blank(there) else _other_name(name, content)
        write(os.path.join(target, new_name), content)
        files.remove(os.path.join(source, name))
    files.remove_tree(source)


def _account_for(project: Project, missing: list[str], seen: Seen, tracked: set[str], new: set[str]) -> list[str]:
    """Decide for each note that has gone from the store whether it comes back, is set aside, or is git's to keep."""
    folder, is_swept, is_shared = project.store, backup.was_swept(project, seen), are_shared(project)
    stashed = tracking.in_commit(folder, tracking.STASHED) if is_swept else set()
    committed = tracking.changed_by(folder, NOTES, "--all", "--diff-filter=A") if is_shared else {}
    deleters = tracking.changed_by(folder, NOTES, "HEAD", "--diff-filter=D") if is_shared else {}
    is_trusted = authors.trusted(project) if deleters else bool
    teammates = {author for author in deleters.values() if not is_trusted(author)}
    renamed = {_identity(files.read(project.path(NOTES, name))) for name in new}
    are_few = bool(names_in(project.path(NOTES))) or not missing[1:]
    is_picked = not (is_swept or is_shared) and os.path.isdir(project.path(NOTES)) and are_few
    was_unshared = not is_shared and bool(seen.lock) and backup.has_new_rules(project, seen)
    forgotten, gone = exclusions.load(project, FORGOTTEN).ids, []
    for name in missing:
        copy, path = backup.path(project, NOTES, name), f"{NOTES}/{name}"
        content = files.read(copy)
        if note_key(name, content) in forgotten:
            files.remove(copy)
        elif was_unshared or path in stashed or (deleters.get(path) in teammates and name not in tracked):
            write(project.path(NOTES, name), content)
        elif path in committed and tracking.knows_content(folder, copy):
            if path in deleters:  # by the user; or else it comes and goes with its branch
                files.remove(copy)
        elif _identity(content) in renamed or _is_blank(content):
            files.remove(copy)
        else:
            gone.append(set_aside(project, name, content))
            exclusions.secure(project, DELETED, [_deletion_key(project, name)] if is_picked else [])
    return gone


def set_aside(project: Project, name: str, content: bytes) -> str:
    """In place of the note's copy. An earlier note of that name stays too."""
    path = backup.path(project, SET_ASIDE, NOTES, name)
    if (earlier := files.read(path)) not in (b"", content):
        write(backup.path(project, SET_ASIDE, NOTES, _other_name(name, earlier)), earlier)
    write(path, content)
    files.remove(backup.path(project, NOTES, name))
    return name


def swept_away(project: Project) -> set[str]:
    """The names of the notes that are set aside, less those that were picked out and deleted while others stayed."""
    names, deleted = names_in(backup.path(project, SET_ASIDE, NOTES)), exclusions.load(project, DELETED).ids
    return {name for name in names if _deletion_key(project, name) not in deleted}


def _deletion_key(project: Project, name: str) -> str:
    return stable_id(name, files.stamp(backup.path(project, SET_ASIDE, NOTES, name)))


def _save_overwritten(project: Project, name: str) -> None:
    """A pull has put a teammate's note in the place of a private one."""
    content = files.read(backup.path(project, NOTES, name))
    for folder in (project.path(NOTES), backup.path(project, NOTES)):
        write(os.path.join(folder, _other_name(name, content)), content)
    files.remove(backup.path(project, NOTES, name))


def _other_name(name: str, content: bytes) -> str:
    return f"{name.rpartition('.')[0]}-{stable_id(files.skim(content))[:4]}.md"


def _is_blank(content: bytes) -> bool:
    return not content.strip(b"\0\r\n ")


def stamps_in(folder: str) -> dict[str, str]:
    stamps = {name: files.stamp(os.path.join(folder, name)) for name in names_in(folder)}
    return {name: stamp for name, stamp in stamps.items() if stamp and int(stamp.partition("-")[0]) <= _MAX_BYTES}


def _known_stamps(project: Project) -> dict[str, str]:
    with suppress(ValueError, TypeError):
        return dict(json.loads(files.read(backup.path(project, NOTES_SEEN)).partition(b"\n")[2]))
    return {}


def write(path: str, content: bytes) -> None:
    folder = os.path.dirname(path)
    if os.path.realpath(folder) == os.path.normpath(folder):  # never through a link that came with a clone
        files.make_folder(folder)
        files.replace(path, content)
