"""Corrections on their way in and out, each a file that is named for its content and so never changes."""

from __future__ import annotations

import json

from recall.base import clock
from recall.base.ids import stable_id
from recall.capture.sanitize import scrub
from recall.store import authors, corrections
from recall.store.corrections import DONE, FINISHED, NOTE, STRUCK, Correction
from recall.store.opening import locked
from recall.store.project import Project
from recall.team.sync import snapshot
from recall.team.sync.merge import account, merge
from recall.team.sync.snapshot import Snapshot
from recall.team.sync.state import State
from recall.team.sync.traffic import CORRECTION, Forgotten, Outgoing, Traffic

_LABELS = {DONE: "Marked done", STRUCK: "Struck", FINISHED: "Finished a thread", NOTE: "Message for the next session"}


def exchange(
    project: Project, remote: Snapshot, state: State, forgotten: Forgotten, arrived: Traffic, outgoing: Outgoing
) -> None:
    """Take in the remote's changes, and add the user's to `outgoing`."""
    offered = {
        path: correction
        for path, content in remote.contents(remote.paths(snapshot.CORRECTIONS)).items()
        if (correction := _read(project, content)) and _path(correction) == path
    }
    if gone := [path for path, each in offered.items() if each.turn in forgotten.everywhere]:
        outgoing.changes.update(dict.fromkeys(gone))
        outgoing.is_forgetting = True
    theirs = {path: each for path, each in offered.items() if each.turn not in forgotten.here}
    withdrawn = set(remote.lines(snapshot.WITHDRAWN))
    with locked(project):
        corrections.rewrite(project, lambda each: theirs.get(_path(each), each))  # release 1.1.0 did not note whose
        ours = {_path(each): each for each in corrections.load(project, *_LABELS)}
        merged = merge(_written(project, ours), _written(project, theirs), state.bases.get(CORRECTION, {}), withdrawn)
        corrections.remove(project, lambda each: _path(each) in merged.delete)
        taken = sorted((theirs[path] for path in merged.take), key=lambda each: each.time)
        saved = [each.time for each in (*corrections.load(project, NOTE), *taken) if each.kind == NOTE]
        if new := [each for each in taken if each.kind != NOTE or each.time == max(saved)]:
            corrections.add(project, *new)
    arrived.remarks += [_described(each) for each in new if not each.teammate]
    # A teammate's correction is theirs to send and to take back.
    merged = merged._replace(
        send=[path for path in merged.send if not ours[path].teammate],
        withdraw=[path for path in merged.withdraw if not theirs[path].teammate],
    )
    for path in merged.send:
        outgoing.listed.append(_described(ours[path]))
        place = f"{corrections.location(project)}, the line with {ours[path].time}"
        outgoing.scan(place, ours[path].text, project.settings)
    held = {path: ours.get(path) or theirs[path] for path in {*ours, *merged.take} - set(merged.delete)}
    account(CORRECTION, merged, _written(project, held), state, arrived, outgoing)


def _described(correction: Correction) -> str:
    label = _LABELS[correction.kind]
    return f"{label}: {correction.text}" if correction.text and correction.kind != FINISHED else label


def _path(correction: Correction) -> str:
    kind, text, turn, time, key, _ = correction
    return snapshot.CORRECTIONS + stable_id(kind, text, turn, time, *filter(None, [key]))


def _written(project: Project, by_path: dict[str, Correction]) -> dict[str, bytes]:
    author = authors.own_author(project)
    fields = {path: corrections.as_json(each._replace(teammate="")) for path, each in by_path.items()}
    return {path: json.dumps({**own, "author": author}).encode() for path, own in fields.items()}


def _read(project: Project, content: bytes) -> Correction | None:
    """None if it is damaged, would need redacting, or is a teammate's message, which is for their own next session."""
    try:
        fields = json.loads(content)
        found, author = corrections.from_json(fields), str(fields["author"])
    except (ValueError, TypeError, KeyError, RecursionError):
        return None
    found = found._replace(teammate=authors.teammate(project, author) if author else "unknown")
    is_sound = found.kind in _LABELS and clock.is_stored(found.time) and not clock.is_future(found.time)
    is_wanted = found.kind != NOTE or not found.teammate
    return found if is_sound and is_wanted and scrub(found.text, project.settings) == found.text else None
