"""The history that git tracks. Call everything here with the store locked.

Git may replace that file at any time, and whatever is in it gets committed. So the store keeps a history of its own
in `local/`, which is the one that Recall reads. Teammates' turns are borrowed into it for as long as the tracked file
has them. The user's own are added to the tracked file only if they have run `recall share` in this clone.
"""

from __future__ import annotations

import os
from collections.abc import Container

from recall.base import files
from recall.base.errors import RecallError
from recall.git import tracking
from recall.history.blocks import CLOSING, stitch
from recall.history.pieces import Piece, change_pieces, lacking, piece_of, pieces_of, read_pieces, remove_pieces
from recall.history.rewrite import drop_zeroed, has_conflict, remove_turns, summaries_taken_out, transfer
from recall.history.scan import Place, scan_file
from recall.store import authors, exclusions
from recall.store.folders import IGNORE_EVERYTHING
from recall.store.project import (
    CONTEXT,
    CONTEXT_IS_TRACKED,
    EVERYTHING,
    FORGOTTEN,
    GITIGNORE,
    HISTORY,
    LOCAL,
    SYNCED,
    Project,
)

_BORROWED = os.path.join(LOCAL, "borrowed")  # the ids of the turns that came from the tracked file


def separate(project: Project) -> bool:
    """Make `local/` if `history.md` is git's, and return whether it is. Somebody may have added it by force."""
    tracked = tracking.in_index(project.store)
    if any(name.startswith(f"{LOCAL}/") for name in tracked or ()):
        folder = project.path(LOCAL)
        raise RecallError(f"Git tracks {folder}, which is private", f"Run `git rm -r --cached {folder}`, and commit.")
    is_gits = project.is_shared or (project.has_local_history if tracked is None else HISTORY in tracked)
    if is_gits:
        files.make_folder(project.path(LOCAL))
        if not os.path.exists(project.path(LOCAL, GITIGNORE)):
            files.replace(project.path(LOCAL, GITIGNORE), IGNORE_EVERYTHING)
        if CONTEXT in (tracked or ()):
            files.replace(project.path(LOCAL, CONTEXT_IS_TRACKED), b"")
    return is_gits


def rejoin(project: Project) -> None:
    """Git has let go of `history.md`, so the store's own takes that name again."""
    if os.path.isfile(project.path(HISTORY)):
        files.rename(project.path(HISTORY), project.shared_path(HISTORY))
    files.remove(project.shared_path(FORGOTTEN))
    files.remove_tree(project.path(LOCAL))


def borrowed(project: Project) -> set[str]:
    return set(exclusions.read_list(project.path(_BORROWED)))


def turns_in(project: Project, commit: str, name: str = HISTORY) -> set[str]:
    lines = tracking.lines_in(project.store, name, commit, f"^{CLOSING.decode()}")
    return {line[len(CLOSING) :].partition(" ")[0] for line in lines}


def adopt_forgettings(project: Project, own: set[str], *, is_taken_over: bool) -> None:
    """Of the list in `.recall/forgotten`, only the lines that the user wrote act on the user's memory."""
    if not project.checkout:
        return  # there that list is the user's own
    lines = _listed(project) - exclusions.load(project, FORGOTTEN).ids
    if not project.has_local_history:  # it is from an earlier version, or from before `git init`
        exclusions.add(project, FORGOTTEN, sorted(lines))
        files.remove(project.shared_path(FORGOTTEN))
    elif is_taken_over and project.consent == EVERYTHING:
        exclusions.add(project, FORGOTTEN, sorted(lines))
    elif is_taken_over or lines & own:
        writers, is_trusted = tracking.line_authors(project.store, FORGOTTEN), authors.trusted(project)
        mine = {line for line in lines & writers.keys() if is_trusted(writers[line])}
        exclusions.add(project, FORGOTTEN, sorted(mine | (lines - writers.keys() if is_taken_over else set())))


def take_in(project: Project, own: set[str]) -> None:
    """Make the borrowed turns those that the tracked file has now. `own` turns are never given back."""
    source, path = project.shared_path(HISTORY), project.path(HISTORY)
    present, was_borrowed = pieces_of(path), borrowed(project) - own
    own = own | ({piece.id for piece in present} - was_borrowed)
    unwanted = exclusions.load(project, FORGOTTEN).ids | (_listed(project) - own)
    offered = [piece for piece in pieces_of(source) if piece.id not in unwanted]
    theirs = {piece.id for piece in offered} - own
    _save_borrowed(project, was_borrowed | theirs)  # first, so that after a crash none passes for the user's
    current = {hash(data) for _, data in read_pieces(source, offered)}
    old = read_pieces(path, (piece for piece in present if piece.id in was_borrowed))
    stale = [piece for piece, data in old if hash(data) not in current]
    remove_pieces(path, stale)
    transfer(project, source, path, lacking(offered, pieces_of(path) if stale else present))
    _save_borrowed(project, theirs)


def follow_edits(project: Project) -> list[Piece]:
    """Take over what the user has changed in their turns in the tracked file. Returns the blocks that they deleted.

    The file is git's work if it is as the index has it. Git's older versions lack only the end of a session, so a turn
    that is missing before a later one was deleted by hand and committed.
    """
    source, path = project.shared_path(HISTORY), project.path(HISTORY)
    if has_conflict(project):
        return []
    drop_zeroed(source)
    places, there = _publishable(project), pieces_of(source)
    own = list(map(piece_of, places))
    missing = lacking(own, there)
    if tracking.is_unchanged(project.store, HISTORY):
        ids = {piece.id for piece in there}
        last = {place.header.turn.session: place.start for place in places if place.header.turn.id in ids}
        before = {place.start for place in places if place.start < last.get(place.header.turn.session, 0)}
        return [piece for piece in missing if piece.start in before and piece.id not in ids]
    edited = {piece[2:]: data for piece, data in read_pieces(source, there)}
    blocks = read_pieces(path, (piece for piece in own if piece.skip < piece.total and piece[2:] in edited))
    change_pieces(path, [(at, edited[at[2:]]) for at, data in blocks if stitch(data, at.id) != edited[at[2:]]])
    return lacking(map(piece_of, _publishable(project)), there)


def publish(project: Project) -> None:
    """Add the user's turns that the tracked file lacks, and take out those that they have forgotten."""
    target = project.shared_path(HISTORY)
    if has_conflict(project):
        return
    if project.is_publishing and project.backup:
        missing = lacking(map(piece_of, _publishable(project)), pieces_of(target))
        transfer(project, project.path(HISTORY), target, missing)
    if project.is_publishing and (listed := _listed(project)):  # a merge has brought back what its author took out
        remove_turns(target, listed)
    if forgotten := exclusions.load(project, FORGOTTEN).ids:
        # A turn without an author counts as its reader's, which is no licence to change a file that is not theirs.
        places = [each for each in _of_user(project, target) if project.is_publishing or each.header.turn.author]
        gone = [piece_of(place) for place in places if place.header.turn.id in forgotten]
        staying = (place for place in places if place.header.turn.id not in forgotten)
        untitled = (place for place in staying if exclusions.summaries_key(place.header.turn.session) in forgotten)
        if project.is_publishing:  # or a merge would bring them back to teammates
            exclusions.extend_list(project.shared_path(FORGOTTEN), [piece.id for piece in gone])
        change_pieces(target, [*((piece, b"") for piece in gone), *summaries_taken_out(target, untitled)])


def withdraw(project: Project, own: Container[str]) -> None:
    """Without consent, take out of git's files whatever of the user's is in them and not yet committed."""
    history, listed = project.shared_path(HISTORY), project.shared_path(FORGOTTEN)
    mine = [piece for piece in pieces_of(history) if piece.id in own]
    if mine and not has_conflict(project):
        committed = turns_in(project, "HEAD")
        remove_pieces(history, [piece for piece in mine if piece.id not in committed])
    if lines := _listed(project) & set(exclusions.read_list(project.kept(FORGOTTEN))):
        lines -= set(tracking.lines_in(project.store, FORGOTTEN, "HEAD"))
    if lines:
        exclusions.write_list(listed, (line for line in exclusions.read_list(listed) if line not in lines))
    emptied = {HISTORY: bool(mine) and not pieces_of(history), FORGOTTEN: bool(lines) and not _listed(project)}
    for name in (name for name, is_empty in emptied.items() if is_empty):
        if name not in (tracking.in_index(project.store) or ()):
            files.remove(project.shared_path(name))


def _publishable(project: Project) -> list[Place]:
    """The user's own turns, less those that came by sync or that somebody has forgotten out of the tracked file."""
    others = borrowed(project) | _listed(project) | exclusions.load(project, FORGOTTEN, SYNCED).ids
    return [place for place in _of_user(project, project.path(HISTORY)) if place.header.turn.id not in others]


def _of_user(project: Project, path: str) -> list[Place]:
    places = sorted(scan_file(path), key=lambda place: place.start)
    teammates = authors.teammates(project, (place.header.turn.author for place in places))
    return [place for place in places if place.header.turn.author not in teammates]


def _listed(project: Project) -> set[str]:
    return set(exclusions.read_list(project.shared_path(FORGOTTEN)))


def _save_borrowed(project: Project, ids: set[str]) -> None:
    if ids != borrowed(project):
        exclusions.write_list(project.path(_BORROWED), sorted(ids))
