from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import accumulate
from math import inf

from recall import agents
from recall.base import clock
from recall.base.errors import RecallError
from recall.cli.terminal import ProgressLine, advise, columns, one_line, positive_number, print_json, printable, styled
from recall.resume.knowhow import known
from recall.resume.knowhow.how import answering
from recall.search.engine import require_question, search
from recall.search.hit import NOTE, Hit, as_json
from recall.search.index.query import filters_of
from recall.store.known_projects import with_others
from recall.store.project import Project
from recall.text.lines import dotted

_WIDTH = 100
_LIMIT = 10
_SCREEN_LINES = 28
_FOOT_LINES = 2
_FEWEST_BRIEF = 3


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "query", nargs="*", metavar="QUERY", help='a question, words, a name or a path; "a phrase" must occur'
    )
    parser.add_argument("--agent", choices=agents.NAMES, default="", help="only sessions in this agent")
    parser.add_argument("--branch", default="", metavar="NAME", help="only sessions that worked on this git branch")
    parser.add_argument("--since", metavar="WHEN", help="only sessions active since 2026-08-01, 7d, 2w or yesterday")
    parser.add_argument("--until", metavar="WHEN", help="only sessions begun by then; a day counts to its end")
    parser.add_argument(
        "--file", default="", metavar="PATH", help="only sessions that changed this file or folder; needs no QUERY"
    )
    parser.add_argument("--all", action="store_true", help="search every known project")
    parser.add_argument("--words", action="store_true", help="go by words alone, without loading the model")
    parser.add_argument("--limit", type=positive_number, metavar="N", help="so many, all in full (default: a screen)")
    parser.add_argument("--json", action="store_true", help="print the results as JSON")


def run(project: Project, args: Namespace) -> None:
    query = " ".join(args.query)
    is_from_here = os.path.isabs(args.file) or args.file.replace("\\", "/").partition("/")[0] in (".", "..")
    file = os.path.realpath(args.file) if is_from_here else args.file
    if "" in (args.since, args.until):  # as from a variable that is not set
        raise RecallError("'' is not a time", "Give one, or leave the option out.")
    filters = filters_of(args.agent, args.branch, args.since or "", file, args.until or "")
    require_question(query, filters)
    projects = with_others(project) if args.all else [project]
    with ProgressLine("Indexing sessions") as progress:
        limit = args.limit or _LIMIT
        hits = search(projects, query, filters, limit=limit, progress=progress, by_meaning=not args.words)
    answers = known.lines(answering(project, query)) if not args.json and not any(filters) else []
    if answers:
        print(*map(printable, answers), sep="\n", end="\n\n")
    if args.json:
        print_json({"results": list(map(as_json, hits))})
    elif hits:
        used = sum(len(line) // _WIDTH + 1 for line in answers) + bool(answers) + _FOOT_LINES
        shown = hits if args.all else [hit._replace(project="") for hit in hits]
        print(_listed(shown, inf if args.limit else _SCREEN_LINES - used))
        advise(styled("\n`recall read ID` shows more, and how to reopen the session.", "dim"))
    elif not any(each.exists for each in projects):
        advise("No match: nothing has been recorded here yet. `recall import` brings in earlier sessions.")
    else:
        ways = {"other words": query.strip(), "fewer filters": any(filters), "--all for every project": not args.all}
        print(f"No match. Try {', or '.join(way for way, helps in ways.items() if helps)}.")


def _listed(hits: list[Hit], room: float) -> str:
    """The best in full, and a line for each of the others while there is room."""
    full: list[str] = []
    for hit in hits:
        text = _describe(hit)
        lines = text.count("\n") + 1 + bool(full)
        if full and lines + min(len(hits) - len(full) - 1, _FEWEST_BRIEF) >= room:
            break
        full.append(text)
        room -= lines
    brief = [_in_brief(hit) for hit in hits[len(full) :]]
    return "\n\n".join([*full, "\n".join(each for place, each in enumerate(brief, 2) if place <= room)]).rstrip()


def _in_brief(hit: Hit) -> str:
    project, identity = os.path.basename(hit.project), one_line(hit.id, 200)
    facts = dotted(_caveat(hit), clock.local_day(hit.time), hit.teammate, project, hit.title)
    return f"{styled(identity, 'green')}  {one_line(facts, max(columns() - len(identity) - 2, 20))}"


def _caveat(hit: Hit) -> str:
    return "undone" if hit.undone else "struck as wrong" if hit.struck else ""


def _describe(hit: Hit) -> str:
    source = "note" if hit.kind == NOTE else hit.agent
    facts = dotted(_caveat(hit), clock.local_day(hit.time), hit.teammate, source, hit.branch, hit.project)
    where = f"{styled(one_line(hit.id, 200), 'green')}  {styled(one_line(facts, 200), 'dim')}"
    passage = list(_wrapped(hit))
    ending = [styled(one_line(f"Outcome: {hit.ending}", _WIDTH - 3), "dim")] if hit.ending else []
    if hit.passage == hit.title and len(passage) == 1:
        return "\n  ".join([passage[0], where, *ending])
    return "\n  ".join([styled(one_line(hit.title, _WIDTH), "bold"), where, *passage, *ending])


def _wrapped(hit: Hit) -> Iterator[str]:
    text, start, width = printable(hit.passage), 0, columns() - 3
    while start < len(text):
        end = _fitting(text, start, width)
        if end < len(text):
            end = text.rfind(" ", (start + end) // 2, end) + 1 or end
        line, done = "", start
        for first, last in hit.highlights:
            first, last = max(first, start), min(last, end)
            if first < last:
                line, done = line + text[done:first] + styled(text[first:last], "match"), last
        yield (line + text[done:end]).rstrip()
        start = end


def _fitting(text: str, start: int, width: int) -> int:
    """The end of the longest line from `start` that fits. Chinese, Japanese and Korean take two columns a character."""
    line = text[start : start + width]
    if max(line) < "\u2e80":
        return start + width
    columns = accumulate(1 + (character >= "\u2e80") for character in line)
    return start + sum(used <= width for used in columns)
