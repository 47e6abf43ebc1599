from __future__ import annotations

import os
from collections.abc import Iterator

from recall.base.errors import RecallError
from recall.search.index.access import consult_file
from recall.search.meaning.embedding import count_waiting
from recall.search.meaning.model import load_model
from recall.store import cache, database
from recall.store.database import Unavailable
from recall.store.project import GITIGNORE, Project
from recall.upkeep.doctor.finding import FAULT, FINE, NOTE, RUN_FIX, Finding


def check(project: Project) -> Iterator[Finding]:
    if project.exists and not os.path.exists(project.path(GITIGNORE)):
        return  # opening the index would mend, unasked, the fault that the store's check has just reported
    has_index = False
    if project.exists:
        finding = _index(project)
        has_index = finding.level == FINE
        yield finding
    if project.settings.sentence_model:
        yield _meaning(project, has_index=has_index)


def _index(project: Project) -> Finding:
    try:
        is_sound, totals = consult_file(project, lambda index: (database.is_sound(index.database), index.totals()))
    except Unavailable as error:
        return Finding(NOTE, "Search", f"It reads the whole history each time, for lack of an index: {error.reason}")
    if not is_sound:
        return Finding(FAULT, "Search", "The index is damaged", RUN_FIX, lambda: cache.remove(project, cache.INDEX))
    return Finding(FINE, "Search", f"Sessions in the index: {totals.sessions:,}")


def _meaning(project: Project, *, has_index: bool) -> Finding:
    try:
        encoder = load_model(project.settings.sentence_model)
    except RecallError as error:
        message = f"Search is by words alone. {error.cause}"
        return Finding(FAULT, "Meaning", message, f"{error.remedy} Or run `recall embed --off`.")
    if project.exists and not has_index:
        return Finding(NOTE, "Meaning", "Sessions are searched by words alone, since the index holds their vectors")
    if has_index and (waiting := count_waiting(project, encoder.fingerprint)):
        return Finding(NOTE, "Meaning", f"Passages found by their words alone: {waiting:,}", "Run `recall embed`.")
    return Finding(FINE, "Meaning", f"Every passage is embedded with {project.settings.sentence_model}")
