"""The tools that change no turn or note."""

from __future__ import annotations

from recall import agents
from recall.agents.protocol import START, Event
from recall.base import clock
from recall.base.errors import RecallError, Unknown
from recall.base.fence import fence
from recall.base.ids import short_session
from recall.base.turn import labelled
from recall.capture.live import catch_up
from recall.history.read import session_turns
from recall.mcp import pages
from recall.mcp.scope import ALL, Call, asking_session
from recall.mcp.tool import choice, number, text, tool
from recall.resume import lookup
from recall.resume.answers import report, why
from recall.resume.knowhow import known
from recall.resume.knowhow.how import answering, how
from recall.resume.start import overview_for
from recall.search import reading
from recall.search.engine import require_question, search
from recall.search.hit import NOTE, Hit
from recall.search.index.documents import SessionSummary
from recall.search.index.query import filters_of
from recall.search.sessions import list_sessions
from recall.store import usage
from recall.store.project import Project
from recall.text.lines import dotted
from recall.upkeep import projects

_FILES_NAMED = 5
_NOTHING_YET = "Nothing has been recorded here yet. The user can bring in earlier sessions with `recall import`."

_ANY_PROJECT = text(f"A name, or {ALL}.")
_SINCE = text("2026-08-01, 7d or yesterday.")
_FILTERS = {"file": text(), "since": _SINCE, "until": text(), "branch": text(), "agent": choice(*agents.NAMES)}
_OFFSET = number(least=0, most=10_000, default=0)
_PAGE = number(least=1, most=100_000, default=1)


@tool(
    "search",
    "Search the memory",
    "Search earlier sessions and notes, not the code: what was decided, tried or fixed. If results disagree, the "
    "later usually stands. If none fits, try other words.",
    query=text('A "quoted phrase" must match.', longest=10_000),
    **_FILTERS,
    project=_ANY_PROJECT,
    limit=number(least=1, most=50, default=6),
    offset=_OFFSET,
)
def _search(call: Call, query: str, limit: int, offset: int, **wanted: str) -> str:
    stores, filters = call.projects(), filters_of(**wanted)
    require_question(query, filters)
    hits = search(stores, query, filters, limit=limit + 1, offset=offset, progress=call.progress)
    if not hits:
        return _nothing_found(call, stores, offset, "Try other words, or fewer")
    items = [_describe_hit(hit, _folder_if_needed(call, stores, hit.project)) for hit in hits]
    if len(stores) == 1 and not offset and not any(filters) and (answers := answering(stores[0], query)):
        items[0] = "\n".join([*known.lines(answers), "", items[0]])
    return pages.list_page(items, offset, limit, "Best first. Give `read` an id to see what was said around it.")


@tool(
    "read",
    "Read a turn, session or note",
    "Read a turn, session or note in full, before relying on a passage.",
    id=text(required=True),
    around=number("Turns on each side.", least=0, most=20, default=1),
    page=_PAGE,
    project=text(),
)
def _read(call: Call, id: str, around: int, page: int) -> str:
    stores = call.projects()
    try:
        found = reading.read_anywhere(stores, id, around=around)
    except Unknown as error:
        raise RecallError(error.cause, "Take one from `search` or `recent`.") from None
    is_elsewhere = all(found.project != store.root for store in stores)
    heading = f"From the project in {found.project}\n\n" if is_elsewhere else ""
    return pages.text_page(heading + reading.render(_focus_on_first_page(found)), page)


@tool(
    "recent",
    "List recent sessions",
    "List sessions, newest first.",
    **_FILTERS,
    project=_ANY_PROJECT,
    limit=number(least=1, most=50, default=10),
    offset=_OFFSET,
)
def _recent(call: Call, limit: int, offset: int, **wanted: str) -> str:
    stores, filters = call.projects(), filters_of(**wanted)
    found = {
        session.session: (session, _folder_if_needed(call, stores, store.root))
        for store in reversed(stores)
        for session in list_sessions(store, filters, limit=offset + limit + 1)
    }
    newest = sorted(found.values(), key=lambda pair: pair[0].ended, reverse=True)[offset : offset + limit + 1]
    if not newest:
        return _nothing_found(call, stores, offset, "Try fewer filters")
    items = [_describe_session(session, root) for session, root in newest]
    return pages.list_page(items, offset, limit, "Newest first. Give `read` an id to see that session.")


@tool(
    "context",
    "Where the work stands",
    "Get the handoff (goal, decisions, next steps), if you lack it.",
    thread=text("Another thread's id, or words."),
    project=text(),
    page=_PAGE,
)
def _context(call: Call, thread: str, page: int) -> str:
    project = call.project()
    handoff = _take_up(project, thread) if thread else overview_for(project, Event(START, "", project.root)).text
    if not handoff.strip():
        return "This project has no handoff yet. `recent` lists its sessions, if it has any."
    usage.count(project, usage.RECALLED)
    return pages.text_page(handoff, page)


@tool(
    "how",
    "Commands and pitfalls",
    "This project's test, lint, build and run commands, and pitfalls.",
    words=text("A purpose or an error."),
    project=text(),
)
def _how(call: Call, words: str) -> str:
    facts = how(call.project(), words)
    return fence("\n".join(known.lines(facts))) if facts else "No such command or pitfall is known. Try `search`."


@tool("projects", "List projects", "List the projects with a memory.", offset=_OFFSET)
def _projects(call: Call, offset: int) -> str:
    items = [_describe_project(project) for project in projects.list_projects()[offset:]]
    if not items:
        return "There are no more projects." if offset else _NOTHING_YET
    return pages.list_page(items, offset, len(items), 'Any tool takes a name or a folder as "project".')


@tool(
    "why",
    "Why it is so",
    "The requests and reasons behind a file, line or commit.",
    target=text("FILE, FILE:LINE or COMMIT.", required=True),
    limit=number(least=1, most=10, default=why.LIMIT),
    project=text(),
)
def _why(call: Call, target: str, limit: int) -> str:
    project = call.project()
    catch_up(project)
    answer = why.why(project, target, project.top, limit, call.progress)
    advice = "Give `read` a turn's id for all of it." if answer.reasons else "Do not guess. `search` may find more."
    more = f" There are more reasons than limit={limit}." if answer.has_more else ""
    return fence("\n\n".join(map("\n".join, why.paragraphs(answer)))) + f"\n{advice}{more}"


@tool(
    "report",
    "What was done",
    "What was done, by default last week. With branch: its requests, decisions and checks.",
    since=_SINCE,
    until=text(),
    branch=text(),
    page=_PAGE,
    project=text(),
)
def _report(call: Call, since: str, until: str, branch: str, page: int) -> str:
    project = call.project()
    catch_up(project)
    return pages.text_page(report.markdown(report.report(project, since, until, branch, call.progress)), page)


TOOLS = (_search, _read, _recent, _context, _how, _projects, _why, _report)


def _take_up(project: Project, given: str) -> str:
    """The named thread's handoff. From this turn on, the asking session's work belongs to that thread."""
    catch_up(project)
    thread = lookup.thread_named(project, given)
    if session := asking_session(project):
        latest = session_turns(project, session, 1)[-1:]
        lookup.take_up(project, session, thread, latest[0].time if latest else clock.now())
    return lookup.handoff_for(project, thread)


def _focus_on_first_page(found: reading.Reading) -> reading.Reading:
    """Leave out as many earlier turns as would push the one that was asked for off the first page."""
    ids = [turn.id for turn in found.turns]
    for place in range(ids.index(found.focus) if found.focus in ids else 0, 0, -1):
        if pages.fits(reading.render(found._replace(turns=found.turns[: place + 1]))):
            break
        found = found._replace(turns=found.turns[1:], earlier=found.earlier + 1)
    return found


def _folder_if_needed(call: Call, stores: list[Project], root: str) -> str:
    return root if len(stores) > 1 or call.given == ALL else ""


def _nothing_found(call: Call, stores: list[Project], offset: int, advice: str) -> str:
    if offset:
        return "There are no more results."
    wider = f'; project="{ALL}" covers the other projects too' if stores and not call.given else ""
    if not any(store.exists for store in stores):
        return f"{_NOTHING_YET[:-1]}{wider}."
    return f"Nothing matches. {advice}{wider}."


def _describe_hit(hit: Hit, root: str) -> str:
    kind = "note" if hit.kind == NOTE else "turn"
    if hit.undone:
        kind += f" that {hit.teammate or 'the user'} undid"
    if hit.struck:
        kind += ", with a statement that the user struck as wrong"
    facts = dotted(f"id {hit.id}", kind, labelled(hit.teammate), clock.local_day(hit.time), hit.agent, hit.branch, root)
    session = "" if hit.kind == NOTE else f"Session {short_session(hit.session)}: {hit.title}\n"
    return f"{facts}\n{session}Passage: {hit.passage}" + (hit.ending and f"\nOutcome: {hit.ending}")


def _describe_session(session: SessionSummary, root: str) -> str:
    when = f"{clock.to_minute(session.ended)} UTC"
    whose = labelled(session.teammate)
    facts = dotted(f"id {session.session}", whose, when, session.agent, session.branch, f"turns: {session.turns}", root)
    unnamed = len(session.files) - _FILES_NAMED
    changed = ", ".join(session.files[:_FILES_NAMED]) + (f" and {unnamed} more" if unnamed > 0 else "")
    return "\n".join(filter(None, (facts, session.title, changed and f"Changed: {changed}")))


def _describe_project(project: projects.KnownProject) -> str:
    months = project.sessions_by_month
    latest = f"latest in {max(months)}" if months else ""
    facts = dotted(project.name, project.remote, f"sessions: {sum(months.values())}", latest)
    return "\n".join((facts, *project.roots, *(f"{root} (missing)" for root in project.missing), *project.problems))
