from __future__ import annotations

from argparse import ArgumentParser, Namespace

from recall import context
from recall.cli.terminal import printable
from recall.store.project import Project


def configure(parser: ArgumentParser) -> None:
    pass


def run(project: Project, args: Namespace) -> int:
    text = context.current(project).text.rstrip()
    if text:
        print(printable(text))
    elif project.settings.auto_save_context == "off":
        print("There is no digest yet. `recall save` writes one.")
    else:
        print("There is no digest yet. Work with your agent, or bring in earlier sessions with `recall import`.")
    return 0
