from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace

from recall import agents
from recall.agents.protocol import StoredSession
from recall.base import clock
from recall.base.errors import RecallError
from recall.cli.terminal import ProgressLine, advise, day_range, printable, warn
from recall.importing.discovery import files_at, sessions_in, stored_sessions
from recall.importing.importer import Added, Importer, oldest_first
from recall.importing.scope import Scope, by_project
from recall.resume.knowhow import known
from recall.resume.knowhow.how import how
from recall.resume.knowhow.suggesting import suggest_habits
from recall.resume.lookup import open_threads
from recall.resume.preparing import bring_up_to_date
from recall.store import faults
from recall.store.project import Project
from recall.text.lines import counted

_MOST_SHOWN = 5  # lines of each kind


def configure(parser: ArgumentParser) -> None:
    *others, last = (agents.load(name).TITLE for name in agents.NAMES)
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="a transcript, an export, a database or a folder of them, wherever it was recorded "
        f"(default: this project's sessions in {', '.join(others)} and {last})",
    )
    parser.add_argument("--all", action="store_true", help="do every project that has sessions and still exists")
    parser.add_argument(
        "--since", metavar="WHEN", help="only sessions active since then: 2026-08-01, 7d, 2w, yesterday"
    )
    parser.add_argument(
        "--from",
        dest="former",
        action="append",
        default=[],
        metavar="FOLDER",
        help="also take the sessions recorded in or below FOLDER, such as where the project used to be",
    )
    parser.add_argument("--dry-run", action="store_true", help="say what would be added, and write nothing")


def run(project: Project, args: Namespace) -> int:
    if args.all and (args.files or args.former):
        raise RecallError("--all finds every project's sessions by itself", "Leave it out to use files or --from.")
    job = _Job(clock.parse_since(args.since) if args.since is not None else "", args.dry_run)
    scope = Scope(project, [os.path.expanduser(folder) for folder in args.former if folder])
    try:
        if args.all:
            return job.import_all()
        if args.files:
            return job.import_files(scope, args.files)
        job.import_own(scope)
        return 0
    except KeyboardInterrupt:
        print("\nStopped. Run the same command again to go on from here.", end="", file=sys.stderr)
        raise
    finally:
        sys.stdout.flush()
        for message in dict.fromkeys(map(str, job.skipped)):
            warn(f"skipped: {printable(message)}")


class _Job:
    def __init__(self, since: str, dry_run: bool) -> None:
        self._since, self._dry_run = since, dry_run
        self.skipped: list[RecallError] = []

    def import_own(self, scope: Scope) -> None:
        sessions = [each for each in stored_sessions(scope.folders, self.skipped.append) if scope.holds(each.folder)]
        has_added = self._add(scope.project, sessions, scope)
        if not sessions:
            print(f"Found no sessions that were recorded in {printable(scope.project.root)}.")
            print("If the project has moved, name its old folder with --from. Files can be named too.")
        elif not has_added:
            self._report_nothing(sessions)

    def import_files(self, scope: Scope, paths: list[str]) -> int:
        found: list[StoredSession] = []
        for path in (each for given in paths for each in files_at(os.path.abspath(os.path.expanduser(given)))):
            try:
                found += _chosen(path, scope)
            except RecallError as error:
                self.skipped.append(error)
        sessions = [stored for stored in found if not stored.is_subagent]
        if self.skipped and not found:
            return 1
        if len(sessions) < len(found):
            print(f"Left out {counted(len(found) - len(sessions), 'session')} of subagents.")
        if not self._add(scope.project, sessions, None):
            self._report_nothing(sessions)
        return 0

    def import_all(self) -> int:
        projects, without_folder = by_project(list(stored_sessions((), self.skipped.append)), self.skipped.append)
        status, has_added = 0, False
        for project, own in projects:
            try:
                has_added |= self._add(project, own, Scope(project))
            except RecallError as error:
                self.skipped.append(error)
            except OSError as error:
                self.skipped.append(RecallError(*faults.explain(error)))
                status = 1
        if not has_added:
            self._report_nothing([stored for _, own in projects for stored in own])
        if without_folder:
            print(f"Left out {counted(without_folder, 'session')} whose folder is gone or unknown.")
        return status

    def _add(self, project: Project, sessions: list[StoredSession], scope: Scope | None) -> bool:
        """Print what was added, and return whether anything was. Without a `scope`, sessions are taken whole."""
        importer = Importer(project, self.skipped.append, since=self._since, dry_run=self._dry_run)
        with ProgressLine(f"Importing the sessions of {printable(os.path.basename(project.root))}") as progress:
            for done, stored in enumerate(oldest_first(sessions)):
                progress(done, len(sessions))
                importer.add(stored, scope)
            importer.finish()
        if not self._dry_run:
            with ProgressLine("Indexing sessions") as progress:
                bring_up_to_date(project, progress)
        if not (added := list(importer.added.values())):
            return False
        print(f"{'Would add' if self._dry_run else 'Added'} {_amount(added)} to {printable(project.root)}:")
        for name in agents.NAMES:
            if own := [each for each in added if each.agent == name]:
                days = day_range(min(each.first for each in own), max(each.last for each in own))
                print(f"  {agents.load(name).TITLE:<12} {_amount(own)}, {days}")
        if not self._dry_run:
            _show_learned(project)
        return True

    def _report_nothing(self, sessions: list[StoredSession]) -> None:
        found = counted(len({stored.session for stored in sessions}), "session")
        since = f" since {clock.local_day(self._since)}" if self._since else ""
        print(f"Found {found}, with nothing new{since} to add.")


def _chosen(path: str, scope: Scope) -> list[StoredSession]:
    """The sessions to import from a file. Of a database that spans several folders, only this project's."""
    sessions = sessions_in(path)
    folders = sorted({stored.folder for stored in sessions if not stored.is_subagent})
    own = sessions if len(folders) < 2 else [stored for stored in sessions if scope.holds(stored.folder)]
    if folders and not own:
        examples = ", ".join([folder for folder in folders if folder][:5])
        raise RecallError(f"{path} holds sessions from other folders ({examples})", "Choose among them with --from.")
    return own


def _show_learned(project: Project) -> None:
    facts = how(project)
    sections = {
        "Open threads (`recall resume`)": [f"- {line}" for _, line in open_threads(project)],
        "Commands that work (`recall how`)": known.lines([fact for fact in facts if not fact.error]),
        "Pitfalls (`recall how`)": known.lines([fact for fact in facts if fact.error]),
        "Habits (`recall review` makes them notes)": [
            f"- “{habit.quote}” ({habit.origin})" for habit in suggest_habits(project)
        ],
    }
    for heading, lines in sections.items():
        if lines:
            advise(f"\n{heading}:")
            print(*(printable(line.replace("- Pitfall: ", "- ", 1)) for line in lines[:_MOST_SHOWN]), sep="\n")
        if lines[_MOST_SHOWN:]:
            print(f"  and {len(lines) - _MOST_SHOWN} more")
    if not any(sections.values()):
        print("\nNo thread is open. Commands, pitfalls and habits are learned once several sessions have had them.")


def _amount(added: list[Added]) -> str:
    return f"{counted(sum(each.turns for each in added), 'turn')} from {counted(len(added), 'session')}"
