from __future__ import annotations

from argparse import ArgumentParser, Namespace

from recall import agents
from recall.agents.entries import is_scratch
from recall.agents.protocol import StoredSession, in_conversation
from recall.base.errors import RecallError
from recall.base.turn import Turn, standing
from recall.capture.known import with_known
from recall.capture.sanitize import path_bases, relative_folder, sanitize, scrub
from recall.capture.unrecorded import has_private, may_repeat_others
from recall.cli.terminal import printable
from recall.digest.compose import Handoff, handoff_of
from recall.digest.rows import markdown_of
from recall.digest.work import Work
from recall.importing.discovery import sessions_in
from recall.importing.scope import Scope
from recall.redact.conversation import with_questions
from recall.store.project import Project
from recall.text.lines import one_line


def configure(parser: ArgumentParser) -> None:
    about = "a session's file, as its agent wrote it; or a database, for the latest session in it"
    parser.add_argument("transcript", metavar="TRANSCRIPT", help=about)
    parser.add_argument("--explain", action="store_true", help="show why each line was kept, and what was left out")


def run(project: Project, args: Namespace) -> None:
    sessions, scope = sessions_in(args.transcript), Scope(project)
    sessions.sort(key=lambda each: (not each.is_subagent, scope.holds(each.folder), each.started), reverse=True)
    turns = next(filter(None, (_turns(project, stored) for stored in sessions)), None)
    if not turns:
        raise RecallError(f"{args.transcript} holds no conversation", "Name the transcript of a session with a prompt.")
    if not standing(turns):
        print("That session holds no work to hand off.")
    else:
        handoff = handoff_of(Work(standing(turns)), project.settings)
        print(printable(_explained(handoff) if args.explain else markdown_of(handoff.heading, handoff.rows)).rstrip())


def _explained(handoff: Handoff) -> str:
    kept = (f"- [{row.section}: {row.why}] {one_line(row.text, 100)}" for row in handoff.rows if row.why)
    left_out = (f"- [{line.why}] {one_line(line.sentence.text, 100)}" for line in handoff.left_out)
    return "\n".join(["Kept", *kept, "", "Left out, for want of room or as a repeat", *left_out])


def _turns(project: Project, stored: StoredSession) -> list[Turn]:
    turns = []
    raws = list(in_conversation(agents.load_archive(stored.agent).read_session(stored)))
    is_guarded = any(has_private(raw.turn) for raw in raws)
    for raw in with_known(raws, project.settings):
        bases = path_bases(project, raw.folder)
        pairs = with_questions(raw.turn.entries, raw.question)
        clean = (sanitize(entry, project.settings, bases, question, raw.known) for entry, question in pairs)
        entries = tuple(each for each in clean if not (is_scratch(each) or (is_guarded and may_repeat_others(each))))
        if entries:
            branch = scrub(raw.turn.branch, project.settings, known=raw.known)
            folder = relative_folder(raw.turn.folder, project)
            turns.append(raw.turn._replace(entries=entries, branch=branch, folder=folder))
    return turns
