from __future__ import annotations

from argparse import ArgumentParser, Namespace

from recall import agents
from recall.agents.client import Client, Site
from recall.base.errors import RecallError
from recall.cli import connecting
from recall.cli.commands import uninstall
from recall.cli.terminal import confirm, printable
from recall.install import launcher, plans
from recall.install.plans import CLIENTS


def configure(parser: ArgumentParser) -> None:
    connecting.add_options(parser, "connect")
    parser.add_argument("--uninstall", action="store_true", help="the same as `recall uninstall`")


def run_in(folder: str, args: Namespace) -> int:
    if args.uninstall:
        return uninstall.run_in(folder, args)
    site = connecting.named_site(folder, args)
    clients = connecting.named_clients(args) or [
        client for client in CLIENTS if client.is_present() or plans.is_connected(client, site)
    ]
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
    connecting.show(client, plan, site, with_lines=args.dry_run, advice=lambda part: part.by_hand())
    is_needed = any(change.is_needed for change in plan)
    if not is_needed and not refused:
        print("  Already connected.")
    is_wanted = args.yes or bool(args.clients) or not is_needed
    if not args.dry_run and confirm(f"Connect {client.title}?", yes=is_wanted):
        launcher.point_here()
        connecting.carry_out(plan, site)
        if is_needed:
            print(f"  {'Partly connected' if refused else 'Connected'}. {client.next_step}")
    print()
    return not refused
