"""The tools that keep notes and handoffs. They never delete a note, nor change one that is pinned or user-wide."""

from __future__ import annotations

from typing import Any

from recall.base.errors import RecallError
from recall.base.fence import fence
from recall.capture.live import catch_up
from recall.mcp.scope import Call, asking_session
from recall.mcp.tool import ADDS, CHANGES, choice, text, texts, tool
from recall.notes import editing
from recall.notes.loading import require_note
from recall.notes.note import AGENT, DECISION, LESSON, RESOLVED, Note, is_active, state, title
from recall.resume import correcting
from recall.resume.current import current
from recall.resume.written import by_session
from recall.store import corrections, sessions
from recall.store.project import Project

_ACTIVE_SECONDS = 1800
_KINDS = {"done": corrections.DONE, "strike": corrections.STRUCK}


@tool(
    "remember",
    "Save a note",
    "Save a confirmed decision, or a lesson that cost time and that the code does not show. One point a note. "
    "No progress, to-dos or secrets.",
    ADDS,
    text=text("What holds and why, in 1 to 3 standalone sentences.", longest=2000, required=True),
    type=choice(DECISION, LESSON, required=True),
    paths=texts("Editing one recalls the note."),
    tags=texts(),
    supersedes=text("A note's id."),
    project=text(),
)
def _remember(call: Call, supersedes: str, **fields: Any) -> str:
    project = _recording_project(call)
    replaced = supersedes and _note_to_retire(project, supersedes).id
    kept = editing.remember(project, **fields, supersedes=replaced, author=AGENT)
    lines = [f"Saved as note {kept.note.id}." if kept.is_new else f"Note {kept.note.id} says this already."]
    if replaced:
        lines.append(f"Note {replaced} is no longer recalled.")
    if kept.similar:
        lines.append("These notes say much the same. If the new one replaces one of them, `resolve` that one.")
        lines.append(fence("\n".join(f"{note.id}: {title(note)}" for note in kept.similar)))
    return "\n".join(lines)


@tool(
    "resolve",
    "Resolve a note",
    "Mark a note as done or no longer true. To replace one, use `remember`.",
    CHANGES,
    id=text(required=True),
    project=text(),
)
def _resolve(call: Call, id: str) -> str:
    project = _recording_project(call)
    note = _note_to_retire(project, id)
    if not is_active(note):
        return f"Note {note.id} is {state(note)} already."
    editing.update(project, note.id, expected_version=note.version, status=RESOLVED)
    return f"Note {note.id} is resolved. It is kept, but no longer recalled."


@tool(
    "handoff",
    "Leave a handoff",
    "Leave the next session a handoff. Without text, it tells the form.",
    ADDS,
    text=text(longest=20_000),
)
def _handoff(call: Call, text: str) -> str:
    project = call.project()
    catch_up(project)
    named = call.session or asking_session(project)
    session, *others = [named] if named else sessions.active(project, _ACTIVE_SECONDS) or [""]
    if others or not session:
        cause = "Recall cannot tell which session this is, so no handoff was kept"
        raise RecallError(cause, "The user can ask for one with Recall's handoff command, or `recall handoff`.")
    if not text:
        return f"{by_session.request_for(project, session, '')}\nGive that answer to this tool, as `text`."
    kept = by_session.keep_reply(project, session, text)
    current(project)
    return kept.notice


@tool(
    "correct",
    "Correct the handoff",
    "Only when the user says so: close an open step, or strike a wrong statement from later handoffs.",
    ADDS,
    action=choice(*_KINDS, required=True),
    words=text("Some words of the line.", required=True),
    project=text(),
)
def _correct(call: Call, action: str, words: str) -> str:
    project = call.project()
    catch_up(project)
    marked, similar = correcting.correct(project, _KINDS[action], words)
    others = "\n- ".join(["\nThese are like it, and stay:", *similar]) if similar else ""
    return f"Marked {_KINDS[action]}. `recall {action} --undo` takes that back.\n{fence(marked + others)}"


TOOLS = (_remember, _resolve, _handoff, _correct)


def _recording_project(call: Call) -> Project:
    """The project to write to. Raises if it is not recording, or if the current project is not."""
    project = call.project()
    for each in filter(None, (call.launch.project(), project)):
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
