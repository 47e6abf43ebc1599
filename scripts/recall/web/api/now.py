"""What the next session will be given, and where each line of it came from."""

from __future__ import annotations

from recall import context
from recall.briefing import next_briefing
from recall.digest.compose import sourced_lines
from recall.notes.folder import load_notes
from recall.notes.note import is_active
from recall.notes.recalling.indexing import line as note_line
from recall.store.project import Project
from recall.web.request import Json, Request

_BYTES_PER_TOKEN = 4  # a rule of thumb: every model has a tokenizer of its own


def briefing(request: Request) -> Json:
    project = request.project
    text = next_briefing(project)
    lines = text.split("\n") if text else []
    turns = _turns_by_line(project) if text else {}
    notes = {note_line(note).partition("\n")[0]: note.id for note in load_notes(project) if is_active(note)}
    return {
        "text": text,
        "tokens": round(len(text.encode("utf-8", "replace")) / _BYTES_PER_TOKEN),
        "resume": project.settings.resume,
        "lines": [{"text": line, "turn": turns.get(line, ""), "note": notes.get(line, "")} for line in lines],
    }


def _turns_by_line(project: Project) -> dict[str, str]:
    """Lines are matched by their text, so a digest that is older than the history gets no wrong source."""
    if not project.exists:
        return {}
    return dict(sourced_lines(context.recent_turns(project), context.repo_state(project), project.settings))
