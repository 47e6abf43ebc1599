"""What Recall does at each moment of a session."""

from __future__ import annotations

from recall.agents.protocol import CAPTURE, END, REPEATED, START, Event, Response
from recall.capture.live import catch_up
from recall.hooks.boundary import Boundary
from recall.store.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recall.agents.protocol import Agent
    from recall.context import Digest


def on_start(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    from recall import briefing, context

    with boundary:
        catch_up(project, agent.NAME, event)
    for warning in project.warnings:
        boundary.tell_once(warning)
    digest = None
    with boundary:
        digest = _session_digest(project, event)
    _point_launcher_here()
    # An old digest is better than none, when the store cannot be written.
    response = briefing.brief(project, event, digest or context.stored(project), agent.room_after)
    return response._replace(notice="\n".join(filter(None, [response.notice, *_reminders(project)])))


def on_capture(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    catch_up(project, agent.NAME, event)
    return Response()


def on_end(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    from recall import context

    catch_up(project, agent.NAME, event)
    context.current(project)
    return Response()


def _session_digest(project: Project, event: Event) -> Digest:
    from recall.briefing import session_digest

    if event.source != REPEATED:
        return session_digest(project, event)
    from recall.hooks.repeats import same_digest

    return same_digest(project, event.session, lambda: session_digest(project, event))


def _point_launcher_here() -> None:
    from recall.install import launcher

    try:
        launcher.point_here()
    except OSError:
        pass  # only other agents need it, and `doctor` says so if one does


def _reminders(project: Project) -> list[str]:
    """Said at every start: the user may have forgotten the one, and a clone may have set the other."""
    reminders = []
    if project.is_paused:
        reminders.append("Recall: recording is paused. /recall:unpause turns it back on.")
    if not project.settings.redact:
        reminders.append('Recall: redaction is off ("redact" in recall.config.json), so secrets are stored as typed.')
    return reminders


HANDLERS = {START: on_start, CAPTURE: on_capture, END: on_end}
