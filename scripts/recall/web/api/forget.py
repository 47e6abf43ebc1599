"""Forgetting a turn, a session or a note, after showing what would go with it."""

from __future__ import annotations

from http import HTTPStatus

from recall.base.ids import stable_id
from recall.base.turn import opening_words
from recall.notes.note import as_json
from recall.store import authors
from recall.store.project import Project
from recall.text.lines import one_line
from recall.upkeep import forget, forget_plan
from recall.web.request import Json, Refused, Request

_OPENING_CHARS = 160


def preview(request: Request) -> Json:
    return _as_json(request.project, forget_plan.for_id(request.project, request.id))


def carry_out(request: Request) -> Json:
    """With the `version` of a preview, only if no more or other would go than that showed."""
    plan = forget_plan.for_id(request.project, request.id)
    if request.fields(version=str).get("version", _version(plan)) != _version(plan):
        raise Refused(HTTPStatus.CONFLICT, "It has changed since it was shown", "Nothing was forgotten.")
    forget.carry_out(request.project, plan)
    return _as_json(request.project, plan)


def _version(plan: forget_plan.Plan) -> str:
    """That of a note alone is the note's own."""
    turns = [stable_id(*sorted(plan.ids))] if plan.ids else []
    return " ".join(sorted([*turns, *(note.version for note in plan.notes)]))


def _as_json(project: Project, plan: forget_plan.Plan) -> Json:
    names = authors.teammates(project, (turn.author for turn in plan.turns))
    return {
        "version": _version(plan),
        "turns": [turn.id for turn in plan.turns],
        "openings": [
            {
                "time": turn.time,
                "text": one_line(opening_words(turn), _OPENING_CHARS),
                "teammate": names.get(turn.author, ""),
            }
            for turn in plan.turns
        ],
        "notes": list(map(as_json, plan.notes)),
    }
