"""Turns of a session that took place in another project, as after Claude Code's `/cd`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache

from recall.agents.protocol import RawTurn
from recall.base import files
from recall.base.errors import RecallError
from recall.capture.off_limits import upwards
from recall.store import exclusions
from recall.store.exclusions import DAWN, Exclusions
from recall.store.opening import Excluded, open_project
from recall.store.project import FORGOTTEN, PAUSED, Project, user_safe_folder


class OtherProjects:
    """What was paused or forgotten in another project or an earlier clone stays out of this one too."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._lists_at = cache(self._read_lists)
        self._of_all = cache(exclusions.of_all_projects)

    def mark_withheld(self, raws: Iterable[RawTurn], former: Sequence[str] = ()) -> list[RawTurn]:
        """`former` are the folders that this project is said to have had."""
        return [raw._replace(is_withheld=True) if self._keep_out(raw, former) else raw for raw in raws]

    def paused_origin(self, raw: RawTurn) -> str:
        """Where the session of a turn in this project was launched, if that is another which is paused now."""
        lists = None if self._lists_at(raw.folder) else self._lists_at(raw.turn.folder)
        return raw.turn.folder if lists and any(span[1] == exclusions.END_OF_TIME for span in lists.spans) else ""

    def _keep_out(self, raw: RawTurn, former: Sequence[str]) -> bool:
        turn, there = raw.turn, self._lists_at(raw.folder)
        if there and (there.covers(turn) or self._of_all().covers(turn)):
            return True
        # A pause goes with a session that moves on from where it was launched.
        others = filter(None, map(self._lists_at, [turn.folder, *(former if there else ())]))
        pauses = tuple(span for lists in others for span in lists.spans if span[0] != DAWN)
        return Exclusions(frozenset(), pauses).covers(turn)

    def _read_lists(self, folder: str) -> Exclusions | None:
        """What the project of `folder` keeps out; None if that is this project."""
        if folder in (self._project.root, self._project.top) or not os.path.isabs(folder) or "\0" in folder:
            return None
        folder = os.path.realpath(folder)
        # Of a project that is gone, only the lists in the user's folder are left.
        top = next((up for up in upwards(folder) if os.path.isdir(user_safe_folder(up)) or os.path.isdir(up)), folder)
        top = folder if files.holds_home(top) else top
        ids, spans = exclusions.parse(exclusions.read_list(os.path.join(user_safe_folder(top), PAUSED)))
        with suppress(RecallError, OSError):
            other = open_project(folder, even_if_excluded=True)
            if other.safe_folder == self._project.safe_folder:
                return None
            listed = exclusions.load(other, PAUSED, FORGOTTEN)
            ids, spans = ids | listed.ids, spans + listed.spans
            if other.is_paused:
                from recall.capture.pause import paused_since

                spans += ((paused_since(other), exclusions.END_OF_TIME),)
        return Exclusions(ids, spans)


def is_elsewhere(project: Project, folder: str) -> bool:
    """Whether a turn that began in `folder` is another project's to record, or nobody's."""
    if not os.path.isabs(folder) or "\0" in folder:
        return False
    real = os.path.realpath(folder)
    if not os.path.isdir(real) or files.is_inside(real, project.root):
        return False
    try:
        other = open_project(real)
    except Excluded:
        return True
    except (RecallError, OSError):
        return not (project.checkout and files.is_inside(real, project.checkout.top))  # it may have opted out
    if other.safe_folder == project.safe_folder:
        return False
    if files.holds_home(other.root):
        return other.exists and other.root == real
    return bool(other.checkout or other.exists or not other.settings.capture_history)
