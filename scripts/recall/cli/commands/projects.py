from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from recall.base import clock, files
from recall.cli.terminal import advise, one_line, print_json, printable, styled
from recall.text.lines import counted
from recall.upkeep import projects
from recall.upkeep.projects import KnownProject

_MONTHS = 12
_BARS = "▁▂▃▄▅▆▇█"
_INITIALS = "JFMAMJJASOND"
_MAX_NAME = 32


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--prune", action="store_true", help="first take the missing folders off the list")
    parser.add_argument("--json", action="store_true", help="print the projects as JSON, with every month")


def run_in(folder: str, args: Namespace) -> None:
    projects.notice(folder)
    dropped = projects.drop_missing() if args.prune else []
    found = projects.list_projects()
    if args.json:
        print_json({"projects": [projects.as_json(project) for project in found]})
        return
    if args.prune:
        print(f"Took {counted(len(dropped), 'missing folder')} off the list.\n")
    print(_table(found) if found else "No project is known yet. One is added with its first session or import.")
    if any(project.missing for project in found):
        advise(
            "\nA folder that was moved is found again when you work in it. `recall projects --prune` drops the rest."
        )


def _table(found: list[KnownProject]) -> str:
    months = _months_until(max(month for project in found for month in ("", *project.sessions_by_month)))
    width = min(max(len(project.name) for project in found), _MAX_NAME)
    initials = " ".join(_INITIALS[int(month[5:]) - 1] for month in months)
    lines = [styled(f"{'':{width}}  {initials}  {months[0]} to {months[-1]}", "dim")]
    for project in found:
        name = styled(f"{one_line(project.name, _MAX_NAME):{width}}", "bold")
        total = counted(sum(project.sessions_by_month.values()), "session") if project.stores else ""
        lines.append(f"{name}  {_timeline(project.sessions_by_month, months)}  {total}".rstrip())
        places = filter(None, (project.remote, *project.roots))
        lines += [styled(f"  {_short(place)}", "dim") for place in places]
        lines += [styled(f"  {_short(root)} (missing)", "yellow") for root in project.missing]
        lines += [styled(f"  {printable(problem)}", "red") for problem in project.problems]
    return "\n".join(lines)


def _months_until(latest: str) -> list[str]:
    """The year that ends with the latest session's month, or with this one if there is no session."""
    year, month = (latest or clock.now())[:7].split("-")
    last = int(year) * 12 + int(month) - 1
    return [f"{number // 12:04d}-{number % 12 + 1:02d}" for number in range(last - _MONTHS + 1, last + 1)]


def _timeline(sessions: dict[str, int], months: list[str]) -> str:
    """Each project's bars are scaled to its own busiest month."""
    counts = [sessions.get(month, 0) for month in months]
    return " ".join(
        styled(_BARS[(number * len(_BARS) - 1) // max(counts)], "green") if number else styled("·", "dim")
        for number in counts
    )


def _short(path: str) -> str:
    home = os.path.expanduser("~").rstrip(os.sep)
    return one_line(f"~{path[len(home) :]}" if home and files.is_inside(path, home) else path, 200)
