"""What a session is given when it starts."""

from __future__ import annotations

from collections.abc import Callable

from recall import agents
from recall.agents.callers import terminal
from recall.agents.protocol import COMPACTED, RESUMED, START, Event, Response
from recall.agents.suggestions import spelled
from recall.base.fence import fence
from recall.notes.recalling.session_start import Opening, opening_notes
from recall.resume.knowhow import known
from recall.resume.start import Overview, overview_for
from recall.store import sessions, told, usage
from recall.store.project import Project
from recall.text.lines import counted

__all__ = ["Opening", "brief", "fit", "mark_given", "next_briefing", "next_start", "session_notes", "session_overview"]

_ASK = (
    "If the user's first message asks for work, do that, and use the memory below as background. Otherwise say in one "
    "line where the work stopped, and ask whether to pick up there."
)
_AUTO = (
    "Use the memory below to pick up where the work stopped, without a recap and without asking. What the user says "
    "now comes first."
)
_BACKGROUND = "Use the memory below as background to what you are asked to do."
_FINISHED = "The work in the memory below is finished. Use it as background, and do not offer to resume it."
_COMPACTED = "The memory below is from this same session, before it was compacted."
_NOTES = "Its notes record lasting preferences, decisions and lessons: take into account those that apply."
_SEARCH = "For anything else from earlier sessions, search the memory with Recall's `search` tool or `recall search`."
_CUT = "[The rest did not fit. It is in context.md, in Recall's folder.]"

# Of the client's limit, what notes may take even if the handoff is cut for it. They also get whatever it leaves.
_PINNED_SHARE = 0.4
_OTHERS_SHARE = 0.15


def session_overview(project: Project, event: Event) -> Overview:
    if project.settings.resume == "off" or event.source == RESUMED:
        return Overview()
    if event.source == COMPACTED:
        from recall.resume.lookup import thread_of  # it brings the making of handoffs

        thread = thread_of(project, event.session)
        return Overview(thread.handoff if thread else "", know_how=known.opening(project))
    return overview_for(project, event)._replace(know_how=known.opening(project))


def session_notes(project: Project, event: Event, overview: Overview, room_after: Callable[[str], int]) -> Opening:
    """Those that fit beside `overview`. `room_after` tells how much of the client's limit a text leaves."""
    chosen = Opening() if event.source == RESUMED else opening_notes(project, overview.text)
    if not chosen.pinned and not chosen.others:
        return chosen
    limit = room_after("")
    spare = room_after(_wrap(project, event, overview, Opening(left_out=len(chosen.pinned) + 1), overview.text))
    used, taken = 0, []
    for lines, share in ((chosen.pinned, _PINNED_SHARE), (chosen.others, _OTHERS_SHARE)):
        fitting = []
        for line in lines:
            size = limit - room_after(f"{line}\n")
            if used + size <= max(spare, share * limit):
                fitting.append(line)
                used += size
        taken.append(tuple(fitting))
    return Opening(taken[0], taken[1], len(chosen.pinned) - len(taken[0]))


def brief(
    project: Project, event: Event, overview: Overview, notes: Opening, room_after: Callable[[str], int]
) -> Response:
    count = len(notes.pinned + notes.others)
    if not overview.text.strip() and not count and not overview.know_how:
        return Response()
    text = fit(overview.text, lambda memory: _wrap(project, event, overview, notes, memory), room_after)
    if not overview.text.strip():
        return Response(text, f"Recall: loaded {counted(count, 'note')}." if count else "")
    if event.source == COMPACTED:
        return Response(text, "Recall: restored this session's handoff.")
    label = "open" if overview.is_open else "last done"
    notice = f"Recall: {label} — {overview.headline}" if overview.headline else "Recall: loaded the handoff."
    return Response(text, f"{notice} (and {counted(count, 'note')})" if count else notice)


def mark_given(project: Project, event: Event, overview: Overview, response: Response, notes: Opening) -> None:
    """So that the session's work can be tied to this thread, and no prompt or edit brings these notes again."""
    if event.source != COMPACTED and not project.is_paused:
        sessions.note_started(project, event.session, overview.session, terminal(), is_blank=event.source != RESUMED)
    if response.context:
        usage.count(project, usage.RECALLED)
    if (notes.pinned or notes.others or event.source == COMPACTED) and not project.is_paused:
        told.note(project, event.session, "", notes.pinned + notes.others, afresh=event.source == COMPACTED)


def next_briefing(project: Project) -> str:
    """Exactly what the next fresh, attended session will be given; empty if nothing. It is not counted as a recall."""
    return next_start(project)[0]


def next_start(project: Project) -> tuple[str, Overview, Opening]:
    """That text, and what it was made of."""
    event, room_after = Event(START, "", project.root), agents.load(agents.NAMES[0]).room_after
    overview = session_overview(project, event)
    notes = session_notes(project, event, overview, room_after)
    return brief(project, event, overview, notes, room_after).context, overview, notes


def fit(text: str, wrap: Callable[[str], str], room_after: Callable[[str], int]) -> str:
    """`wrap(text)`, with as much cut from the end of `text` as the limit demands: the most useful part is first."""
    if room_after(wrap(text)) >= 0:
        return wrap(text)
    fits, too_long = 0, min(len(text), room_after("") + 1)
    while too_long - fits > 1:
        middle = (fits + too_long) // 2
        if room_after(wrap(f"{text[:middle]}\n{_CUT}")) >= 0:
            fits = middle
        else:
            too_long = middle
    line_end = text.rfind("\n", fits // 2, fits)
    return wrap(f"{text[: line_end if line_end > 0 else fits]}\n{_CUT}")


def _wrap(project: Project, event: Event, overview: Overview, notes: Opening, memory: str) -> str:
    """The notes come first, so that what is cut is the end of the handoff."""
    lines = [*notes.pinned, *notes.others]
    if notes.left_out:
        lines.append(spelled(f"[{notes.left_out} more pinned did not fit. `recall notes --pinned` lists them.]"))
    guidance = _guidance(project, event, overview) + (f" {_NOTES}" if lines else "")
    section = "\n".join(["# Notes", *lines, "", ""]) if lines else ""
    return f"{guidance}\n{spelled(_SEARCH)}\n\n{fence(section + overview.know_how + memory)}"


def _guidance(project: Project, event: Event, overview: Overview) -> str:
    if not overview.text.strip():
        return _BACKGROUND
    if event.source == COMPACTED:
        return _COMPACTED
    if not overview.is_open:
        return _FINISHED if overview.session else _BACKGROUND
    if project.settings.resume == "auto":
        return _AUTO
    return _ASK if event.attended else _BACKGROUND
