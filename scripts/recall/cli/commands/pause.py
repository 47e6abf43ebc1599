"""`pause` and `unpause`."""

from __future__ import annotations

from argparse import Namespace

from recall.capture.switch import pause, unpause
from recall.store.project import Project


def run(project: Project, args: Namespace) -> None:
    if args.command == "pause":
        pause(project)
        print("Recording is paused in this project. Nothing said from now until you unpause is ever stored.")
        return
    was_paused = project.is_paused
    unpause(project)
    if not project.settings.capture_history:
        print('Not paused, but nothing is recorded while "capture_history" is false in recall.config.json.')
    else:
        print("Recording again, from the next prompt on." if was_paused else "Recording was not paused.")
