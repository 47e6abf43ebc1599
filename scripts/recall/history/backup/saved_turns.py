"""Keeping the history and its safe copy in step. Call everything here with the store locked.

The copy holds the user's own turns. One that the history has lost comes back if git took it, or else is set aside.
"""

from __future__ import annotations

import os
from contextlib import suppress

from recall.base import files
from recall.git import tracking
from recall.history import backup, shared
from recall.history.backup import HISTORY_SEEN, SET_ASIDE, Seen
from recall.history.pieces import Piece, cut_torn_block, lacking, pieces_of, remove_pieces, spliced
from recall.history.rewrite import drop_zeroed, has_conflict, transfer
from recall.store import cache, consent, exclusions, faults
from recall.store.project import DELETED, EVERYTHING, FORGOTTEN, HISTORY, REMOVED, Project

OLD_LINK = ".private-history"  # version 1.0.0 kept a hard link to a private history


def reconcile(project: Project, *, is_gits: bool, was_torn: bool) -> list[Piece]:
    """Bring the history, the one that git tracks and the copy into step. Returns the blocks that were set aside."""
    path, copy, seen = project.path(HISTORY), backup.path(project, HISTORY), backup.last_seen(project, HISTORY_SEEN)
    # Version 1.0.0 kept no copy.
    is_taken_over = not seen.lock and not os.path.exists(copy) and consent.has_been_used(project)
    was_replaced = _take_over_link(project)
    cut_torn_block(copy)
    kept = pieces_of(copy)
    own = {piece.id for piece in kept}
    if is_taken_over and is_gits:  # what git has never seen was recorded here
        recorded = {piece.id for piece in pieces_of(project.shared_path(HISTORY))}
        own |= recorded - shared.turns_in(project, tracking.INDEX)
    shared.adopt_forgettings(project, own, is_taken_over=is_taken_over)
    forgotten = exclusions.load(project, FORGOTTEN).ids
    if own & forgotten:  # in another clone, or by a command that could not reach the copy
        cache.drop_quotations(project)
        cache.remove(project, cache.INDEX)
    drop_zeroed(path)
    stamp, present = files.stamp(path), pieces_of(path)
    lost = lacking((piece for piece in kept if piece.id not in forgotten), present)
    back = lost if was_torn or was_replaced else _taken_by_git(project, seen, lost)
    gone = sorted(set(lost) - set(back))
    set_aside(project, copy, gone)
    transfer(project, copy, path, back)
    if project.has_local_history:
        gone += _follow_tracked(project, seen)
        shared.take_in(project, own)
        if not is_gits:
            shared.rejoin(project)
    if not backup.was_swept(project, seen):
        exclusions.secure(project, DELETED, [piece.id for piece in gone])
    if files.stamp(project.path(HISTORY)) != stamp:
        present = pieces_of(project.path(HISTORY))
    _update_copy(project, _tidy(project, present, forgotten), forgotten)
    if is_gits:
        shared.publish(project)
    if is_gits and project.consent != EVERYTHING:
        shared.withdraw(project, own | forgotten)
        if own and not seen.shared:
            _tell_of_staying_private(project, len(own & shared.turns_in(project, "HEAD")))
    return gone


def set_aside(project: Project, source: str, pieces: list[Piece]) -> None:
    """No hook records these again, and no agent is given them."""
    if pieces:
        aside = backup.path(project, SET_ASIDE, HISTORY)
        exclusions.secure(project, REMOVED, [piece.id for piece in pieces])
        transfer(project, source, aside, lacking(pieces, pieces_of(aside)))


def take_in(project: Project, source: str) -> None:
    """Move into the history, and so into its copy, the turns of another copy."""
    forgotten = exclusions.load(project, FORGOTTEN).ids
    pieces = [piece for piece in pieces_of(source) if piece.id not in forgotten]
    for target in (project.path(HISTORY), backup.path(project, HISTORY)):
        transfer(project, source, target, lacking(pieces, pieces_of(target)))
    files.remove(source)


def _taken_by_git(project: Project, seen: Seen, lost: list[Piece]) -> list[Piece]:
    if not lost:
        return []
    path, is_apart = project.path(HISTORY), project.has_local_history
    if is_apart and not seen.shared and not backup.was_swept(project, seen):
        return lost  # git has just put its own file in the place of a private one
    if not is_apart and not os.path.exists(path) and seen.lock and backup.has_new_rules(project, seen):
        return lost  # and has taken that away again
    held = {piece.id for piece in pieces_of(project.shared_path(HISTORY))} if is_apart else set()
    if backup.was_swept(project, seen):
        held |= shared.turns_in(project, tracking.STASHED, f"*{HISTORY}")
    return [piece for piece in lost if piece.id in held]


def _follow_tracked(project: Project, seen: Seen) -> list[Piece]:
    """Set aside the blocks that the user has deleted from the history that git tracks, and return them."""
    tracked = project.shared_path(HISTORY)
    is_changed = project.is_publishing and seen.published not in ("", files.stamp(tracked))
    if not is_changed or cut_torn_block(tracked) or backup.was_swept(project, seen):
        return []
    deleted = shared.follow_edits(project)
    set_aside(project, project.path(HISTORY), deleted)
    remove_pieces(project.path(HISTORY), deleted)
    return deleted


def _tidy(project: Project, present: list[Piece], forgotten: frozenset[str]) -> list[Piece]:
    """Take out what has come back though it was forgotten, and blocks that stand twice. Returns those that stay."""
    firsts = set(lacking(present, ()))
    unwanted = [each for each in present if each.id in forgotten or (each.total and each not in firsts)]
    if not unwanted or (not project.has_local_history and has_conflict(project)):
        return present
    remove_pieces(project.path(HISTORY), unwanted)
    return pieces_of(project.path(HISTORY))


def _update_copy(project: Project, present: list[Piece], forgotten: frozenset[str]) -> None:
    path, copy = project.path(HISTORY), backup.path(project, HISTORY)
    if not os.path.isfile(path):
        files.remove(copy)
        return
    with suppress(OSError):  # some file systems have no modes
        os.chmod(path, files.PRIVATE)
    left_out = shared.borrowed(project) | forgotten
    files.replace(copy, spliced(path, ((piece, b"") for piece in present if piece.id in left_out)), durable=True)
    aside = backup.path(project, SET_ASIDE, HISTORY)
    waiting = pieces_of(aside)
    kept = (piece for piece in present if piece.id not in left_out)
    needed = {piece for piece in lacking(waiting, kept) if piece.id not in forgotten}
    remove_pieces(aside, [piece for piece in waiting if piece not in needed])
    if not needed:
        files.remove(aside)


def _take_over_link(project: Project) -> bool:
    """Remove the link of version 1.0.0. True if git had replaced the history, so the link became the copy."""
    link, copy = project.path(OLD_LINK), backup.path(project, HISTORY)
    is_needed = os.path.isfile(link) and not os.path.exists(project.path(HISTORY)) and not os.path.exists(copy)
    if is_needed:
        files.replace(copy, spliced(link), durable=True)
    files.remove(link)
    return is_needed


def _tell_of_staying_private(project: Project, committed: int) -> None:
    message = f"Git tracks {project.shared_path(HISTORY)}, and your agent reads it. "
    message += f"Your own turns stay private, in {project.path(HISTORY)}, unless you run `recall share`."
    message += f" But commits already hold {committed:,} of them, and git keeps those." if committed else ""
    faults.tell(project, message)
