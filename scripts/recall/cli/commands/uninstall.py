from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace

from recall import agents
from recall.base.user_folder import user_folder
from recall.cli import connecting
from recall.cli.terminal import advise, confirm, printable
from recall.install import plans
from recall.install.plans import CLIENTS
from recall.store import known_projects
from recall.store.ignore_files import IgnoreFiles
from recall.store.project import Project, open_project
from recall.team.sync.state import has_synced

_BY_HAND = "If it names Recall, take those entries out by hand."


def configure(parser: ArgumentParser) -> None:
    connecting.add_options(parser, "disconnect")


def run_in(folder: str, args: Namespace) -> int:
    site = connecting.named_site(folder, args)
    is_complete, was_connected = True, False
    for client in connecting.named_clients(args) or CLIENTS:
        plan = plans.to_disconnect(client, site)
        is_needed = any(change.is_needed for change in plan)
        if not args.clients and not client.is_per_project:
            if is_needed:
                print(f"{client.title} serves all your projects, so it stays. Add --{client.flag} to disconnect it.")
            continue
        is_refused = any(change.refusal for change in plan)
        if is_needed or is_refused:
            connecting.show(client, plan, site, with_lines=args.dry_run, advice=lambda _: _BY_HAND)
            is_wanted = args.yes or bool(args.clients) or not is_needed or not sys.stdin.isatty()
            if not args.dry_run and confirm(f"Disconnect {client.title}?", yes=is_wanted):
                connecting.carry_out(plan, site)
            print()
        is_complete &= not is_refused
        was_connected |= is_needed
    if not was_connected and is_complete:
        print(f"There is nothing of Recall's to disconnect in {printable(site.root)}.\n")
    elif args.dry_run:
        print("Nothing was changed, as this was a dry run.\n")
    _tell_what_remains(open_project(site.root))
    removals = filter(None, (traits.remove_plugin for traits in agents.all_traits()))
    print("A plugin goes on recording until its agent removes it:", *removals, sep="\n  ")
    return 0 if is_complete else 1


def _tell_what_remains(project: Project) -> None:
    places = {project.store: "this project's history and notes"}
    if project.checkout:
        places[project.refuge] = "their safe copy, corrections and caches"
    made = IgnoreFiles(project.root, project.store).made()
    places |= dict.fromkeys(made, "keeps them out of builds")
    places[user_folder()] = "your settings, and your notes for all projects"
    rows = [f"  {printable(path)}  ({what})" for path, what in places.items() if os.path.exists(path)]
    if not rows:
        return
    print("The memory is kept:", *rows, sep="\n")
    advise("`recall forget --all` erases this project's. To leave nothing, delete these once no agent runs Recall.")
    if made and project.checkout:
        print("Then take Recall's lines out of .git/info/exclude.")
    if has_synced(project):
        advise("What you synced stays at the remote until you run `recall forget --all` and then `recall sync`.")
    if project.is_shared:
        print("What was committed stays in git's history.")
    if any(known.root != project.root for known in known_projects.entries()):
        advise("Other projects have their own. `recall projects` lists them, until the last folder is deleted.")
    print()
