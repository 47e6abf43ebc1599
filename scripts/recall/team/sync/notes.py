"""Notes on their way in and out, as the files that they are. Only its writer changes a note in the ref."""

from __future__ import annotations

import os
import re

from recall.base import files, front_matter
from recall.base.front_matter import Document
from recall.capture.sanitize import scrub
from recall.git import tracking
from recall.history import backup
from recall.history.backup import saved_notes
from recall.history.backup.repair import RESTORE_OR_REMOVE
from recall.history.backup.saved_notes import writer_of
from recall.notes import caches, markdown
from recall.notes.markdown import MAX_FILE_BYTES, WRITTEN_BY, Broken, without_writer
from recall.redact import drop_private
from recall.store import authors
from recall.store.opening import locked
from recall.store.project import NOTES, Project
from recall.team.sync import snapshot
from recall.team.sync.merge import Merge, account, digest, merge
from recall.team.sync.snapshot import Snapshot
from recall.team.sync.state import State
from recall.team.sync.traffic import NOTE, Forgotten, Outgoing, Traffic
from recall.upkeep import note_files

_CONFLICT = r"-conflict-[0-9a-f]{4}\.md$"


def exchange(
    project: Project, remote: Snapshot, state: State, forgotten: Forgotten, arrived: Traffic, outgoing: Outgoing
) -> None:
    """Take in the remote's changes, and add the user's to `outgoing`."""
    # A shared note that came by sync would stop the pull that brings it.
    if saved_notes.are_shared(project) or tracking.in_index(project.path(NOTES)):
        state.bases.pop(NOTE, None)  # they come and go with their branches, and that is no deletion
        outgoing.remarks.append("The notes are shared through commits, so they are left to git.")
        return
    offered = remote.contents(path for path in remote.paths(snapshot.NOTES) if path not in outgoing.changes)
    withdrawn = set(remote.lines(snapshot.WITHDRAWN))
    with locked(project):
        caches.keep_copy(project)  # which puts back what git took
        ours, staying = _own(project, outgoing)
        outgoing.remarks += [
            f"The remote still has {path} as it was. `recall forget {note_files.id_of(path)}` removes it everywhere."
            for path in sorted(staying & offered.keys())
        ]
        for path in offered.keys() - ours.keys() - staying:
            if not _has_room(project.path(path)):
                staying.add(path)
                outgoing.remarks.append(f"{path} is not synced: something else has that name here.")
        theirs = {
            path: content if content == ours.get(path) else _redacted(project, content)
            for path, content in offered.items()
            if path not in staying and not _is_unwanted(project, path, content, forgotten)
        }
        merged = _without_accidents(project, merge(ours, theirs, state.bases.get(NOTE, {}), withdrawn))
        merged.conflicts.extend(_taken_over(project, [path for path in merged.take if path in ours], ours, theirs))
        _apply(project, merged, ours, theirs, arrived)
        for path in [*merged.send, *merged.withdraw]:
            if reason := _reason_to_hold_back(project, path, ours, offered, forgotten):
                (merged.send if path in ours else merged.withdraw).remove(path)
                if path in ours and (path in theirs or note_files.is_own(project, ours[path])):
                    outgoing.remarks += state.untold([f"{path} stays as it is in this clone alone: {reason}."])
                # It counts as being what the ref has, so that a note that was deleted here does not come back.
                ours.pop(path, None)
                ours.update({path: theirs[path]} if path in theirs else {})
        for path, other in _namesakes(merged.send, offered.keys() - set(merged.withdraw)).items():
            merged.send.remove(path)
            del ours[path]
            outgoing.remarks.append(f"{path} is not synced: some systems would take it for {other}.")
        ours.update((path, _sign(project, path, ours[path], is_edit=path in theirs)) for path in merged.send)
        caches.keep_copy(project)
    outgoing.listed += merged.send
    outgoing.remarks += [
        f"{path} was deleted here. It goes from every clone, and yours set it aside." for path in merged.withdraw
    ]
    for path in merged.send:
        outgoing.scan(path, f"{path}\n{without_writer(files.skim(ours[path]))}", project.settings)
    account(NOTE, merged, ours, state, arrived, outgoing)


def _is_unwanted(project: Project, path: str, content: bytes, forgotten: Forgotten) -> bool:
    """Whether it is forgotten, or is a teammate's that was made from a forgotten turn."""
    if saved_notes.note_key(path, content) in forgotten.here:
        return True
    return not forgotten.here.isdisjoint(note_files.sources(content)) and not note_files.is_own(project, content)


def _taken_over(project: Project, paths: list[str], ours: dict[str, bytes], theirs: dict[str, bytes]) -> list[str]:
    """Those where somebody else's note has come to stand in the place of the user's."""
    changed = [path for path in paths if writer_of(ours[path]) != writer_of(theirs[path])]
    if not changed:
        return []
    is_protected, is_trusted = authors.protected(project), authors.trusted(project)
    return [path for path in changed if is_protected(writer_of(ours[path])) and not is_trusted(writer_of(theirs[path]))]


def _reason_to_hold_back(
    project: Project, path: str, ours: dict[str, bytes], offered: dict[str, bytes], forgotten: Forgotten
) -> str:
    """Why a note's change or deletion must not be pushed, or an empty string."""
    for content in (side[path] for side in (offered, ours) if path in side):
        if name := authors.teammate(project, writer_of(content)):
            return f"it is a note of {name}'s, and only they can change it for everyone"
    if path in ours and (
        saved_notes.note_key(path, ours[path]) in forgotten.everywhere
        or not forgotten.sources.isdisjoint(note_files.sources(ours[path]))
    ):
        return "another clone has forgotten it, or the turn that it was made from"
    return ""


def _own(project: Project, outgoing: Outgoing) -> tuple[dict[str, bytes], set[str]]:
    """By their paths in the ref: the notes that can be synced, and those that have to stay here."""
    found, staying = {}, set()
    for name in sorted(saved_notes.names_in(project.path(NOTES))):
        path, content = snapshot.NOTES + name, files.read(project.path(NOTES, name), MAX_FILE_BYTES + 1)
        if not snapshot.is_allowed(path, len(content)):
            reason = "it is too large, or its name would not work on every system"
        elif drop_private(text := files.skim(content)) != text:
            reason = "it has a private passage"
        elif not _document(content):
            reason = "it cannot be read as a note"
        else:
            found[path] = content
            continue
        staying.add(path)
        outgoing.remarks.append(f"{path} is not synced: {reason}.")
    return found, staying


def _has_room(path: str) -> bool:
    return os.path.realpath(path) == os.path.normpath(path) and not os.path.lexists(path)


def _redacted(project: Project, content: bytes) -> bytes:
    text = files.skim(content)
    kept = scrub(text, project.settings)
    return content if kept == text else kept.encode()


def _sign(project: Project, path: str, content: bytes, *, is_edit: bool) -> bytes:
    """Name the user in a note that names no writer, since elsewhere it would count as its reader's.

    So too in an edit of what was written under another address, whose owner may not agree that the two are one.
    """
    document, author, writer = _document(content), authors.own_author(project), writer_of(content)
    if document and author and writer != author and (is_edit or not writer):
        signed = front_matter.write(document.changed({WRITTEN_BY: author})).encode()
        if len(signed) <= MAX_FILE_BYTES:
            saved_notes.write(project.path(path), signed)
            return signed
    return content


def _document(content: bytes) -> Document | None:
    try:
        return markdown.parse("", files.decode(content, ""))
    except (Broken, files.Undecodable):
        return None


def _substance(content: bytes) -> Document | bytes:
    """What two sides have in common if they made the same change."""
    document = _document(content)
    return document.changed({"updated": "", WRITTEN_BY: ""}) if document else content


def _without_accidents(project: Project, merged: Merge) -> Merge:
    """A note that went with all the others is fetched again, not withdrawn from every clone."""
    set_aside = {snapshot.NOTES + name for name in saved_notes.swept_away(project)}
    lost = [path for path in merged.withdraw if path in set_aside]
    return merged._replace(take=merged.take + lost, withdraw=[path for path in merged.withdraw if path not in lost])


def _namesakes(paths: list[str], in_ref: set[str]) -> dict[str, str]:
    """Those of `paths` that differ only in case from an earlier one, each with that one."""
    first = {path.casefold(): path for path in reversed([*in_ref, *paths])}
    return {path: first[path.casefold()] for path in paths if first[path.casefold()] != path}


def _apply(project: Project, merged: Merge, ours: dict[str, bytes], theirs: dict[str, bytes], arrived: Traffic) -> None:
    """To the store and to `ours`. The user's side of a conflict becomes a note of its own, which is sent too."""
    for path in sorted(path for path in set(merged.conflicts) if _substance(ours[path]) != _substance(theirs[path])):
        aside = f"{path.rpartition('.')[0]}-conflict-{digest(ours[path])[:4]}.md"
        ours[aside] = ours[path]
        saved_notes.write(project.path(aside), ours[aside])
        merged.send.append(aside)
        arrived.remarks.append(f"{path} was changed on both sides. Yours is now {aside}: keep one.")
    for path in merged.take:
        if path not in ours and re.search(_CONFLICT, path):
            arrived.remarks.append(f"{re.sub(_CONFLICT, '.md', path)} was changed on two sides. Keep it, or {path}.")
        ours[path] = theirs[path]
        saved_notes.write(project.path(path), ours[path])
    _delete(project, merged.delete, ours, arrived)
    if merged.take or merged.delete:
        caches.drop(project, everywhere=False)


def _delete(project: Project, paths: list[str], ours: dict[str, bytes], arrived: Traffic) -> None:
    """A deletion is unsigned, so what is the user's is only set aside, unless it is here under a new name."""
    is_protected = authors.protected(project) if paths else bool
    for path in paths:
        name, content = path.removeprefix(snapshot.NOTES), ours.pop(path)
        if is_protected(writer_of(content)) and content not in ours.values():
            saved_notes.set_aside(project, name, content)
            arrived.remarks.append(f"{path} was deleted elsewhere, and is set aside here. {RESTORE_OR_REMOVE}")
        else:
            files.remove(backup.path(project, NOTES, name))
            arrived.remarks.append(f"{path} was deleted elsewhere, and now here too.")
        files.remove(project.path(path))
