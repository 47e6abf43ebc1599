"""What the user has said of the handoffs: statements struck, work done, and the next session's thread and note.

The file has a JSON object a line. The history itself is left alone.
"""

import json
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from recall.base import files
from recall.base.errors import RecallError
from recall.base.ids import stable_id
from recall.store.opening import locked
from recall.store.project import Project

DONE = "done"
STRUCK = "struck"
NOTE = "note"
# The text of these two is a session of the thread, and a time at which that was at work on it.
FINISHED = "finished"
LEAD = "lead"
APART = "apart"  # its text is a session that does not belong to the thread that it had joined

_FILE = "corrections"
_COPY = ".corrections-copy"  # in the store, for when git's folder is made anew


class Correction(NamedTuple):
    kind: str
    text: str  # empty once its words have been forgotten
    turn: str  # the id of the turn that the words came from
    time: str
    key: str = ""  # by which the statement is known, also without its words. Release 1.1.0 stored none
    teammate: str = ""  # who made it, if not the user. It then holds for that person's turns alone


def key_of(statement: str) -> str:
    """The same for a statement in other case, spacing or emphasis, and for no other."""
    return stable_id(" ".join(re.sub(r"[*`\\]", "", statement).casefold().split()).rstrip(".!:;。： "))


def load(project: Project, *wanted: str) -> list[Correction]:
    """Those of these kinds, or all; oldest first, and redacted by today's rules."""
    return [_redacted(project, each) for each in _as_stored(project) if not wanted or each.kind in wanted]


def files_with_secrets(project: Project) -> list[str]:
    """`add`, even of nothing, writes them anew without."""
    return [location(project)] if load(project) != _as_stored(project) else []


def _redacted(project: Project, correction: Correction) -> Correction:
    if correction.kind in (FINISHED, LEAD, APART) or not project.settings.redact:
        return correction
    from recall.redact import redact  # most projects have no corrections

    return correction._replace(text=redact(correction.text, project.settings.redact_patterns))


def _as_stored(project: Project) -> list[Correction]:
    found = [each for path in _paths(project) for each in _parsed(files.read(path), path)]
    if not files.stamp(project.kept(_FILE)):
        found += _parsed(files.read_sealed(project.path(_COPY)), project.path(_COPY))
    return found


def add(project: Project, *new: Correction) -> None:
    """A note or a lead takes the place of the one before."""
    replaced = {NOTE, LEAD} & {each.kind for each in new}
    with locked(project):
        _save(project, [*(each for each in load(project) if each.kind not in replaced), *new])


def remove(project: Project, is_doomed: Callable[[Correction], bool]) -> None:
    rewrite(project, lambda each: None if is_doomed(each) else each)


def rewrite(project: Project, change: Callable[[Correction], "Correction | None"]) -> None:
    if any(change(each) != each for each in load(project)):
        with locked(project, make_store=False):
            _save(project, filter(None, map(change, load(project))))


def without_words(correction: Correction) -> "Correction | None":
    """What is left of it when its words are forgotten: another turn may make the same statement."""
    if correction.kind not in (DONE, STRUCK):
        return None
    return correction._replace(text="", key=correction.key or key_of(correction.text))


def keep_copy(project: Project) -> None:
    """Give the file, or its copy, to a place that lacks it."""
    if project.backup and bool(files.stamp(project.kept(_FILE))) != bool(files.stamp(project.path(_COPY))):
        with locked(project):
            _save(project, load(project))


def location(project: Project) -> str:
    return project.kept(_FILE)


def stamp(project: Project) -> str:
    return " ".join(map(files.stamp, _paths(project)))


def _paths(project: Project) -> list[str]:
    """The store has those from before there was a repository. A shared store could have anyone's."""
    earlier = [] if project.is_shared else [project.path(_FILE)]
    return list(dict.fromkeys([*earlier, project.kept(_FILE)]))


def _parsed(data: bytes, path: str) -> list[Correction]:
    found = []
    for number, line in enumerate(files.decode(data, path).split("\n"), 1):
        try:
            found += [from_json(json.loads(line))] if line.strip() else []
        except (ValueError, TypeError, KeyError) as error:
            raise RecallError(f"Cannot read {path}: line {number} is damaged", "Delete that line.") from error
    return found


def from_json(fields: dict[str, object]) -> Correction:
    return Correction(*(str({**Correction._field_defaults, **fields}[name]) for name in Correction._fields))


def as_json(correction: Correction) -> dict[str, str]:
    return {name: value for name, value in correction._asdict().items() if value or name not in ("key", "teammate")}


def _save(project: Project, every: Iterable[Correction]) -> None:
    lines = (json.dumps(as_json(each), ensure_ascii=False) + "\n" for each in dict.fromkeys(every))
    data = "".join(lines).encode("utf-8", "replace")
    files.replace(project.kept(_FILE), data, durable=True)
    for path in _paths(project)[:-1]:
        files.remove(path)
    if project.checkout and project.exists:
        files.write_sealed(project.path(_COPY), data)  # sealed, so that a clone cannot bring one
