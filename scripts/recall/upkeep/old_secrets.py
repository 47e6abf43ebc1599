"""Taking out of the store the secrets that earlier rules let through. They are hidden on reading in any case."""

from __future__ import annotations

import os
from contextlib import suppress
from itertools import tee

from recall import RULES
from recall.base import files
from recall.base.front_matter import Document
from recall.base.ids import stable_id
from recall.capture.sanitize import scrub
from recall.history import backup
from recall.history.backup.settle import mend_if_changed
from recall.history.blocks import write_block
from recall.history.pieces import Piece, change_pieces, piece_of, read_pieces
from recall.history.scan import read_as_stored, redacted, scan_file
from recall.notes import caches, markdown
from recall.notes.editing import slug
from recall.notes.inbox import INBOX
from recall.notes.listing import walk
from recall.notes.loading import list_files
from recall.store import authors, corrections
from recall.store.opening import locked
from recall.store.project import HISTORY, Project
from recall.upkeep.sweep import sweep


def files_with_secrets(project: Project) -> list[str]:
    histories = (path for path in _histories(project) if _changes(project, path))
    return [*histories, *_redacted_notes(project), *corrections.files_with_secrets(project)]


def remove_secrets(project: Project) -> None:
    with locked(project):
        mend_if_changed(project)
        for path in _histories(project) + ([backup.path(project, HISTORY)] if project.backup else []):
            change_pieces(path, _changes(project, path))
        for path, document in _redacted_notes(project).items():
            folder, name = os.path.split(path)
            if name.startswith(was := slug(markdown.read_document(path).body.strip())):  # it may spell the secret
                name = slug(document.body) + name.removeprefix(was)
            markdown.save(os.path.join(folder, name), document)
            if name != os.path.basename(path):
                files.remove(path)
        caches.keep_copy(project)
        if corrections.files_with_secrets(project):
            corrections.add(project)
    sweep(project)


def _histories(project: Project) -> list[str]:
    """Without the safe copy, which holds nothing more."""
    aside = [backup.path(project, backup.SET_ASIDE, HISTORY)] if project.backup else []
    return list(dict.fromkeys([project.path(HISTORY), os.path.join(project.store, HISTORY), *aside]))


def _changes(project: Project, path: str) -> list[tuple[Piece, bytes]]:
    """The earlier plugin's turns are never rewritten, and what teammates have committed is theirs to change."""
    places = [place for place in scan_file(path) if place.header.total and place.header.rules != RULES]
    if project.is_shared:
        places = [place for place in places if authors.is_own(project, place.header.turn.author)]
    stored, again = tee(read_as_stored(project, places, path))
    blocks = zip(places, stored, redacted(project, again))
    changed = {piece_of(place): new for place, old, new in blocks if new.turn != old.turn}
    return [
        (piece, write_block(changed[piece], stitched=f"<!--{piece.id}".encode() in data))
        for piece, data in read_pieces(path, changed)
    ]


def _redacted_notes(project: Project) -> dict[str, Document]:
    """Suggestions, and the notes that are still as Recall wrote them. What a person has put into one stays there."""
    suggested = [entry.path for entry in walk(project.path(INBOX))]
    found = {}
    for path in (*suggested, *(file.entry.path for file in list_files(project))):
        with suppress(markdown.Broken):
            document = markdown.read_document(path)
            text = document.body.strip()
            is_untouched = path.endswith(f"-{stable_id(text, document.text('created'), '0')[:4]}.md")
            if (is_untouched or path in suggested) and (clean := scrub(text, project.settings)) != text:
                found[path] = document._replace(body=clean)
    return found
