"""The changes that connect or disconnect one client."""

from __future__ import annotations

import os

from recall import agents
from recall.agents.client import Client, Site
from recall.agents.config_files import OwnFile
from recall.install import changes
from recall.install.changes import Change
from recall.store.project import CONTEXT, Project

CLIENTS = sorted((agents.load_setup(name).CLIENT for name in agents.NAMES), key=lambda each: not each.is_per_project)


def site_of(project: Project) -> Site:
    """Clients read the files of the working tree that they are in, even where the store is the main checkout's."""
    return Site(project.top, os.path.relpath(project.path(CONTEXT), project.root).replace(os.sep, "/"))


def is_connected(client: Client, site: Site) -> bool:
    return changes.to_uninstall(client.parts(site)[0], site.root).is_needed


def to_connect(client: Client, site: Site) -> list[Change]:
    plan = [changes.to_install(part, site.root) for part in client.parts(site)]
    if plan[0].refusal and isinstance(plan[0].part, OwnFile):
        return plan[:1]  # the rest relies on it: without its shim, opencode would give the model the handoff unfenced
    # An entry that is there already is the user's own, unless an earlier install, or a teammate's, put it there.
    was_connected = is_connected(client, site) or not plan[0].is_needed
    return [change._replace(receipt=None) if was_connected and not change.is_needed else change for change in plan]


def to_disconnect(client: Client, site: Site) -> list[Change]:
    return [changes.to_uninstall(part, site.root) for part in client.parts(site)]
