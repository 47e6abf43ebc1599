"""The tools with which an agent keeps notes. They never delete one, nor change one that is pinned or user-wide."""

from __future__ import annotations

from recall.base.errors import RecallError
from recall.base.fence import fence
from recall.mcp.scope import current_project, one_project
from recall.mcp.tool import ONE_PROJECT, Call, Tool, choice, text, texts
from recall.notes import editing
from recall.notes.loading import require_note
from recall.notes.note import AGENT, DECISION, LESSON, RESOLVED, Note, is_active, state, title
from recall.store.project import Project


def _remember(call: Call) -> str:
    project = _recording_project(call)
    replaced = call.arguments["supersedes"] and _note_to_retire(project, call.arguments["supersedes"]).id
    fields = {name: call.arguments[name] for name in ("text", "type", "tags", "paths")}
    kept = editing.remember(project, **fields, supersedes=replaced, author=AGENT)
    lines = [f"Saved as note {kept.note.id}." if kept.is_new else f"Note {kept.note.id} says this already."]
    if replaced:
        lines.append(f"Note {replaced} is no longer recalled.")
    if kept.similar:
        lines.append("These notes say much the same. If the new one replaces one of them, `resolve` that one.")
        lines.append(fence("\n".join(f"{note.id}: {title(note)}" for note in kept.similar)))
    return "\n".join(lines)


def _resolve(call: Call) -> str:
    project = _recording_project(call)
    note = _note_to_retire(project, call.arguments["id"])
    if not is_active(note):
        return f"Note {note.id} is {state(note)} already."
    editing.update(project, note.id, expected_version=note.version, status=RESOLVED)
    return f"Note {note.id} is resolved. It is kept, but no longer recalled."


def _recording_project(call: Call) -> Project:
    """The project to write to. Raises if it is not recording, or if the current project is not."""
    project = one_project(call.launch, call.arguments["project"])
    for each in filter(None, (current_project(call.launch), project)):
        if each.is_paused or not each.settings.capture_history:
            cause = f"The user has {'paused' if each.is_paused else 'turned off'} recording, so no note was changed"
            raise RecallError(cause, "Carry on without it.")
    return project


def _note_to_retire(project: Project, given: str) -> Note:
    note = require_note(project, given)
    if note.pinned or note.is_global:
        raise RecallError(
            f"Note {note.id} is {'pinned' if note.pinned else 'user-wide'}, so only the user can retire it",
            "Tell them why it no longer holds; they can change it with `recall notes`.",
        )
    return note


TOOLS = (
    Tool(
        "remember",
        "Save a note",
        "Save a confirmed decision, or a lesson that cost time and that the code does not show. One point a note. "
        "No progress, to-dos or secrets.",
        {
            "text": text("What holds and why, in 1 to 3 standalone sentences.", longest=2000),
            "type": choice("", DECISION, LESSON),
            "paths": texts("Editing one recalls the note."),
            "tags": texts(),
            "supersedes": text("A note's id."),
            "project": ONE_PROJECT,
        },
        _remember,
        required=("text", "type"),
        read_only=False,
    ),
    Tool(
        "resolve",
        "Resolve a note",
        "Mark a note as done or no longer true. To replace one, use `remember`.",
        {"id": text(), "project": ONE_PROJECT},
        _resolve,
        required=("id",),
        read_only=False,
        is_destructive=True,
    ),
)
