"""The tools that change no turn or note: search, read, recent, context, how and projects."""

from __future__ import annotations

from recall import agents
from recall.agents.protocol import START, Event
from recall.base import clock
from recall.base.errors import RecallError, Unknown
from recall.base.fence import fence
from recall.base.ids import short_session
from recall.base.turn import labelled
from recall.mcp import pages
from recall.mcp.scope import ALL, chosen_projects, one_project
from recall.mcp.thread_tools import fetch_thread
from recall.mcp.tool import ONE_PROJECT, PAGE, SINCE, Call, Tool, choice, number, text
from recall.resume.knowhow import known
from recall.resume.knowhow.how import answering, how
from recall.resume.start import digest_for
from recall.search import reading
from recall.search.engine import require_question, search
from recall.search.hit import NOTE, Hit
from recall.search.index.documents import SessionSummary
from recall.search.index.query import Filters, filters_of
from recall.search.sessions import list_sessions
from recall.store import usage
from recall.store.project import Project
from recall.text.lines import dotted
from recall.upkeep import projects

_FILES_NAMED = 5
_NOTHING_YET = "Nothing has been recorded here yet. The user can bring in earlier sessions with `recall import`."


def _search(call: Call) -> str:
    query, offset, limit = (call.arguments[name] for name in ("query", "offset", "limit"))
    stores, filters = chosen_projects(call.launch, call.arguments["project"]), _filters(call)
    require_question(query, filters)
    hits = search(stores, query, filters, limit=limit + 1, offset=offset, progress=call.progress)
    if not hits:
        return _nothing_found(call, stores, "Try other words, or fewer")
    items = [_describe_hit(hit, _folder_if_needed(call, stores, hit.project)) for hit in hits]
    if len(stores) == 1 and not offset and not any(filters) and (answers := answering(stores[0], query)):
        items[0] = "\n".join([*known.lines(answers), "", items[0]])
    return pages.list_page(items, offset, limit, "Best first. Give `read` an id to see what was said around it.")


def _read(call: Call) -> str:
    identity, around = call.arguments["id"], call.arguments["around"]
    stores = chosen_projects(call.launch, call.arguments["project"])
    try:
        found = reading.read_anywhere(stores, identity, around=around)
    except Unknown as error:
        raise RecallError(error.cause, "Take one from `search` or `recent`.") from None
    is_elsewhere = all(found.project != store.root for store in stores)
    heading = f"From the project in {found.project}\n\n" if is_elsewhere else ""
    return pages.text_page(heading + reading.render(_focus_on_first_page(found)), call.arguments["page"])


def _focus_on_first_page(found: reading.Reading) -> reading.Reading:
    """Leave out as many earlier turns as would push the one that was asked for off the first page."""
    ids = [turn.id for turn in found.turns]
    for place in range(ids.index(found.focus) if found.focus in ids else 0, 0, -1):
        if pages.fits(reading.render(found._replace(turns=found.turns[: place + 1]))):
            break
        found = found._replace(turns=found.turns[1:], earlier=found.earlier + 1)
    return found


def _recent(call: Call) -> str:
    offset, limit = call.arguments["offset"], call.arguments["limit"]
    stores, filters = chosen_projects(call.launch, call.arguments["project"]), _filters(call)
    found = {
        session.session: (session, _folder_if_needed(call, stores, store.root))
        for store in reversed(stores)
        for session in list_sessions(store, filters, limit=offset + limit + 1)
    }
    newest = sorted(found.values(), key=lambda pair: pair[0].ended, reverse=True)[offset : offset + limit + 1]
    if not newest:
        return _nothing_found(call, stores, "Try fewer filters")
    items = [_describe_session(session, root) for session, root in newest]
    return pages.list_page(items, offset, limit, "Newest first. Give `read` an id to see that session.")


def _context(call: Call) -> str:
    project = one_project(call.launch, call.arguments["project"])
    thread = call.arguments["thread"]
    digest = fetch_thread(project, thread) if thread else digest_for(project, Event(START, "", project.root)).text
    if not digest.strip():
        return "This project has no handoff yet. `recent` lists its sessions, if it has any."
    usage.count(project, usage.RECALLED)
    return pages.text_page(digest, call.arguments["page"])


def _how(call: Call) -> str:
    facts = how(one_project(call.launch, call.arguments["project"]), call.arguments["words"])
    return fence("\n".join(known.lines(facts))) if facts else "No such command or pitfall is known. Try `search`."


def _projects(call: Call) -> str:
    offset = call.arguments["offset"]
    items = [_describe_project(project) for project in projects.list_projects()[offset:]]
    if not items:
        return "There are no more projects." if offset else _NOTHING_YET
    return pages.list_page(items, offset, len(items), 'Any tool takes a name or a folder as "project".')


def _filters(call: Call) -> Filters:
    return filters_of(*(call.arguments[name] for name in Filters._fields))


def _folder_if_needed(call: Call, stores: list[Project], root: str) -> str:
    return root if len(stores) > 1 or call.arguments["project"] == ALL else ""


def _nothing_found(call: Call, stores: list[Project], advice: str) -> str:
    if call.arguments["offset"]:
        return "There are no more results."
    wider = f'; project="{ALL}" covers the other projects too' if stores and not call.arguments["project"] else ""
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


_ANY_PROJECT = text(f"A name, or {ALL}.")
_FILTERS = {
    "file": text(),
    "since": SINCE,
    "until": text(),
    "branch": text(),
    "agent": choice("", *agents.NAMES),
}
_OFFSET = number(least=0, most=10_000, default=0)

TOOLS = (
    Tool(
        "search",
        "Search the memory",
        "Search earlier sessions and notes, not the code: what was decided, tried or fixed. If results disagree, the "
        "later usually stands. If none fits, try other words.",
        {
            "query": text('A "quoted phrase" must match.', longest=10_000),
            **_FILTERS,
            "project": _ANY_PROJECT,
            "limit": number(least=1, most=50, default=6),
            "offset": _OFFSET,
        },
        _search,
    ),
    Tool(
        "read",
        "Read a turn, session or note",
        "Read a turn, session or note in full, before relying on a passage.",
        {
            "id": text(),
            "around": number("Turns on each side.", least=0, most=20, default=1),
            "page": PAGE,
            "project": ONE_PROJECT,
        },
        _read,
        required=("id",),
    ),
    Tool(
        "recent",
        "List recent sessions",
        "List sessions, newest first.",
        {**_FILTERS, "project": _ANY_PROJECT, "limit": number(least=1, most=50, default=10), "offset": _OFFSET},
        _recent,
    ),
    Tool(
        "context",
        "Where the work stands",
        "Get the handoff (goal, decisions, next steps), if you lack it.",
        {"thread": text("Another thread's id, or words."), "project": ONE_PROJECT, "page": PAGE},
        _context,
    ),
    Tool(
        "how",
        "Commands and pitfalls",
        "This project's test, lint, build and run commands, and pitfalls.",
        {"words": text("A purpose or an error."), "project": ONE_PROJECT},
        _how,
    ),
    Tool(
        "projects",
        "List projects",
        "List the projects with a memory.",
        {"offset": _OFFSET},
        _projects,
    ),
)
