from __future__ import annotations

from argparse import ArgumentParser, Namespace

from recall.agents.protocol import START, Event
from recall.base.errors import RecallError
from recall.cli.clipboard import copy
from recall.cli.terminal import advise, printable, warn
from recall.resume.briefing import next_briefing
from recall.resume.start import overview_for
from recall.store.project import Project


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--copy", action="store_true", help="put the handoff and notes on the clipboard, for any chat")


def run(project: Project, args: Namespace) -> None:
    if args.copy:
        _copy(project)
        return
    text = overview_for(project, Event(START, "", project.root)).text.rstrip()
    if text:
        print(printable(text))
        if project.settings.resume == "off":
            warn('No session is given this, since the setting "resume" is "off".')
    elif project.settings.auto_save_context == "off":
        advise("There is no handoff yet. `recall save` writes one.")
    else:
        advise("There is no handoff yet. Work with your agent, or bring in earlier sessions with `recall import`.")


def _copy(project: Project) -> None:
    # The user has asked for them, even if sessions are not to be given them unasked.
    asked = project.settings._replace(resume="ask", recall_notes="start")
    is_off = "off" in (project.settings.resume, project.settings.recall_notes)
    text = printable(next_briefing(project._replace(settings=asked) if is_off else project))
    if not text:
        raise RecallError("There is no handoff or note to copy yet", "Work with your agent, or run `recall import`.")
    size = f"the handoff and notes ({len(text):,} characters)"
    print(f"Copied {size}." if copy(text) else f"Asked your terminal to copy {size}.")
