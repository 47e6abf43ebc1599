"""What a session is given when it starts."""

from __future__ import annotations

from recall import context
from recall.agents.protocol import COMPACTED, RESUMED, Event, Response
from recall.context import Digest
from recall.fence import fence
from recall.store.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_ASK = (
    "If the user's first message sets a task, do that, and use the memory below as background. Otherwise say in one "
    "line where the work stopped, and ask whether to pick up there."
)
_AUTO = (
    "Use the memory below to pick up where the work stopped, without a recap and without asking. What the user says "
    "now comes first."
)
_BACKGROUND = "Use the memory below as background to the task that you are given."
_COMPACTED = "The memory below is from this same session, before it was compacted."
_CUT = "[The rest did not fit. It is in context.md, in Recall's folder.]"


def session_digest(project: Project, event: Event) -> Digest:
    if project.settings.resume == "off" or event.source == RESUMED:
        return Digest()
    return context.of_session(project, event.session) if event.source == COMPACTED else context.current(project)


def brief(project: Project, event: Event, digest: Digest, room_after: Callable[[str], int]) -> Response:
    """`room_after` tells how much of the client's limit a text leaves."""
    if not digest.text.strip():
        return Response()
    guidance = _guidance(project, event)
    text = fit(digest.text, lambda memory: f"{guidance}\n\n{fence(memory)}", room_after)
    if event.source == COMPACTED:
        return Response(text, "Recall: restored this session's digest.")
    return Response(text, f"Recall: last time — {digest.headline}" if digest.headline else "Recall: loaded the digest.")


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


def _guidance(project: Project, event: Event) -> str:
    if event.source == COMPACTED:
        return _COMPACTED
    if project.settings.resume == "auto":
        return _AUTO
    return _ASK if event.attended else _BACKGROUND
