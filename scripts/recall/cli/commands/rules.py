from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from difflib import unified_diff

from recall.agents.instruction_files import AGENTS, Rule
from recall.cli.terminal import advise, confirm, one_line, print_json, printable, styled
from recall.store.project import Project
from recall.upkeep.instructions import unify
from recall.upkeep.instructions.survey import Reader, committed, survey, warnings

_COLOURS = {"+": "green", "-": "red"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--write", action="store_true", help=f"copy committed, always-on rules into {AGENTS}")
    parser.add_argument("--yes", action="store_true", help="write without asking")
    parser.add_argument("--json", action="store_true", help="print who reads what, as JSON")


def run(project: Project, args: Namespace) -> None:
    top = project.top
    if args.write:
        _write(project, top, yes=args.yes)
    elif args.json:
        print_json({"agents": [_as_json(reader) for reader in survey(top)]})
    else:
        _report(top, survey(top))


def _as_json(reader: Reader) -> dict[str, object]:
    reads = [{"path": rule.path, "always": rule.is_always_on} for rule in reader.reads]
    return {**reader._asdict(), "reads": reads, "misses": [rule.path for rule in reader.misses]}


def _report(top: str, readers: list[Reader]) -> None:
    missed = [rule.path for reader in readers for rule in reader.misses]
    shareable = (missed and committed(top, missed)) or set()
    for reader in readers:
        reads = [rule.path if rule.is_always_on else f"{rule.path} (when it applies)" for rule in reader.reads]
        misses = [rule.path if rule.path in shareable else f"{rule.path} (not committed)" for rule in reader.misses]
        print(styled(reader.agent, "bold"))
        print(printable(f"  reads   {', '.join([*reads, *reader.personal]) or 'nothing'}"))
        if misses:
            print(styled(printable(f"  misses  {', '.join(misses)}"), "yellow"))
    _print_warnings(top)
    if any(rule.path in shareable and not rule.is_override for reader in readers for rule in reader.misses):
        advise(f"\n`recall rules --write` gives every agent the committed ones, through {AGENTS}.")


def _write(project: Project, top: str, *, yes: bool) -> None:
    plan = unify.plan(top, project.settings)
    for change in plan.changes:
        before, after = (text.replace("\r\n", "\n").splitlines() for text in (change.before, change.after))
        for line in map(printable, unified_diff(before, after, f"a/{change.path}", f"b/{change.path}", lineterm="")):
            print(styled(line, _COLOURS[line[0]]) if line[0] in _COLOURS else line)
    if plan.withheld:
        print(f"Left out, since they are ignored or not committed: {_names(plan.withheld)}.")
    if not plan.changes:
        print("There is nothing to change.")
    elif confirm("Write these changes?", yes=yes):
        unify.apply(top, plan.changes)
        print(f"Wrote {' and '.join(change.path for change in plan.changes)}.")
        for reader in survey(top):
            own = {rule.path for rule in reader.reads}
            if AGENTS in own and (twice := [rule for rule in plan.copied if rule.path in own]):
                print(f"{reader.agent} now gets the text of {_names(twice)} twice. To avoid that, move it to {AGENTS}.")
        _print_warnings(top)
    else:
        print("Nothing was changed.")


def _print_warnings(top: str) -> None:
    for warning in warnings(top):
        print(f"\n{warning}")


def _names(rules: Iterable[Rule]) -> str:
    return one_line(", ".join(rule.path for rule in rules), 2000)
