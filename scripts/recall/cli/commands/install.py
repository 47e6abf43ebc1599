"""`install` and `uninstall`. Each shows its plan for a client before it carries that out."""

from __future__ import annotations

import difflib
import os
import sys
import textwrap
from argparse import ArgumentParser, Namespace

from recall import agents
from recall.agents.client import Client, Site
from recall.base import files
from recall.base.errors import RecallError
from recall.base.user_folder import user_folder
from recall.cli.terminal import advise, confirm, printable, project_folder, styled, suggesting
from recall.install import changes, launcher, plans
from recall.install.changes import Change
from recall.install.plans import CLIENTS
from recall.store import known_projects
from recall.store.ignore_files import IgnoreFiles
from recall.store.opening import open_project
from recall.store.project import Project
from recall.team.sync.state import has_synced

_BY_HAND = "If it names Recall, take those entries out by hand."


def configure(parser: ArgumentParser) -> None:
    is_uninstall = parser.get_default("command") == "uninstall"
    for client in CLIENTS:
        about = f"{'disconnect' if is_uninstall else 'connect'} {client.title}"
        parser.add_argument(f"--{client.flag}", action="append_const", const=client, dest="clients", help=about)
    parser.add_argument("--project", metavar="DIR", default=".", help="the project's folder (default: this one)")
    parser.add_argument("--dry-run", action="store_true", help="show every line that would change, and change nothing")
    parser.add_argument("-y", "--yes", action="store_true", help="with no agent named, do not ask about each")
    if not is_uninstall:
        parser.add_argument("--uninstall", action="store_true", help="the same as `recall uninstall`")


def run_in(folder: str, args: Namespace) -> int:
    site = plans.site_of(open_project(project_folder(folder, args.project)))
    named = list(dict.fromkeys(args.clients or ()))
    if args.command == "uninstall" or args.uninstall:
        return _uninstall(named or CLIENTS, site, args)
    clients = named or [client for client in CLIENTS if client.is_present() or plans.is_connected(client, site)]
    return _install(clients, site, args)


def _install(clients: list[Client], site: Site, args: Namespace) -> int:
    if not clients:
        flags = [client.flag for client in CLIENTS]
        print(f"Found no agent to connect. Name one with --{', --'.join(flags)}.")
        for name in agents.NAMES:
            if name not in flags:
                print(f"{agents.load(name).TITLE} needs only the plugin.")
        return 0
    if site.is_home and any(client.is_per_project for client in clients):
        raise RecallError(f"{site.root} is your home folder", "Run this in a project, or name one with --project.")
    print(f"Project: {printable(site.root)}\n")
    is_complete = [_connect(client, site, args) for client in clients]
    if args.dry_run:
        print("Nothing was changed, as this was a dry run.")
    return 0 if all(is_complete) else 1


def _connect(client: Client, site: Site, args: Namespace) -> bool:
    plan = plans.to_connect(client, site)
    refused = any(change.refusal for change in plan)
    _show(client, plan, site, with_lines=args.dry_run)
    is_needed = any(change.is_needed for change in plan)
    if not is_needed and not refused:
        print("  Already connected.")
    is_wanted = args.yes or bool(args.clients) or not is_needed
    if not args.dry_run and confirm(f"Connect {client.title}?", yes=is_wanted):
        launcher.point_here()
        changes.apply(plan, site.root)
        if is_needed:
            print(f"  {'Partly connected' if refused else 'Connected'}. {client.next_step}")
    print()
    return not refused


def _uninstall(clients: list[Client], site: Site, args: Namespace) -> int:
    is_complete, was_connected = True, False
    for client in clients:
        plan = plans.to_disconnect(client, site)
        is_needed = any(change.is_needed for change in plan)
        if not args.clients and not client.is_per_project:
            if is_needed:
                print(f"{client.title} serves all your projects, so it stays. Add --{client.flag} to disconnect it.")
            continue
        is_refused = any(change.refusal for change in plan)
        if is_needed or is_refused:
            _show(client, plan, site, with_lines=args.dry_run, advice=_BY_HAND)
            is_wanted = args.yes or bool(args.clients) or not is_needed or not sys.stdin.isatty()
            if not args.dry_run and confirm(f"Disconnect {client.title}?", yes=is_wanted):
                changes.apply(plan, site.root)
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
        places[project.safe_folder] = "their safe copy, corrections and caches"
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


def _show(client: Client, plan: list[Change], site: Site, *, with_lines: bool, advice: str = "") -> None:
    """`advice` says what to do about a file that is left alone. By default, how to connect it by hand."""
    print(styled(client.title, "bold"))
    for change in plan:
        path = change.part.path
        name = printable(os.path.relpath(path, site.root) if files.is_inside(path, site.root) else path)
        if change.refusal:
            print(f"  {styled('leave', 'yellow')}   {name}: {printable(change.refusal)}.")
            print(textwrap.indent(suggesting(advice or change.part.by_hand()).rstrip(), " " * 10))
        elif change.is_needed:
            verb = "create" if change.before is None else "delete" if change.after is None else "edit"
            print(f"  {verb:<8}{name}  {styled(f'({change.part.purpose})', 'dim')}")
            if with_lines:
                _show_lines(change.before or "", change.after or "")


def _show_lines(before: str, after: str) -> None:
    """Print only the changed lines: those around them may hold another tool's keys."""
    for line in list(difflib.unified_diff(before.splitlines(), after.splitlines(), n=0))[2:]:
        if line[0] in "+-":
            print(f"      {styled(printable(line), 'green' if line[0] == '+' else 'red')}")
