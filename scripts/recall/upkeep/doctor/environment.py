"""Checks of what Recall depends on: Python, the settings, git, the agents, and what the hooks have logged."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from subprocess import SubprocessError

from recall import __version__, agents
from recall.agents import launch_command
from recall.agents.client import Client, Site
from recall.base import clock, files
from recall.base.programs import output_of
from recall.git import commands as git
from recall.importing.offer import connected_since
from recall.importing.silence import find_silence
from recall.install import launcher, plans
from recall.install.plans import CLIENTS
from recall.store import faults
from recall.store.project import HISTORY, Project
from recall.store.settings import HOW_TO_OPT_OUT, OPT_OUT_OVERRULED, Settings
from recall.upkeep.doctor.finding import FAULT, FINE, NOTE, RUN_FIX, Finding

_PYTHONS = (("python3",), ("python",), ("py", "-3"))  # in the order of scripts/run.ps1
_PROBE = "import sys; print(sys.version.split()[0]); sys.exit(sys.version_info < (3, 9))"
_WITHOUT_GIT = "so the handoff has no branch, commits or changes"
_RECENT_SECONDS = 7 * 24 * 3600
_ERRORS_SHOWN = 5


def check_interpreter() -> Finding:
    """The hooks run whichever Python the PATH gives them, which need not be the one running now."""
    for name, *options in _PYTHONS:
        if program := shutil.which(name):
            with suppress(OSError, SubprocessError):
                version = output_of([program, *options, "-c", _PROBE], os.curdir).decode("ascii", "replace").strip()
                return Finding(FINE, "Python", f"{version} at {program}, for Recall {__version__}")
    message = "None of python3, python and py on the PATH is 3.9 or later"
    return Finding(FAULT, "Python", message, "Install one, for the hooks.")


def check_settings(project: Project) -> Iterator[Finding]:
    for warning in project.warnings:
        yield Finding(FAULT, "Settings", warning, "Edit that file.")
    if project.overrules_opt_out:
        yield Finding(NOTE, "Settings", OPT_OUT_OVERRULED, HOW_TO_OPT_OUT)
    if not project.settings.redact:
        yield Finding(NOTE, "Settings", "Redaction is off: secrets are stored as typed", 'Set "redact" to true.')
    if not project.warnings:
        changed = [name for name, now, default in zip(Settings._fields, project.settings, Settings()) if now != default]
        yield Finding(FINE, "Settings", f"Changed: {', '.join(changed)}" if changed else "All at their defaults")


def check_git(project: Project) -> Iterator[Finding]:
    """Whether git gives the facts that a handoff asks of it."""
    checkout = project.checkout
    if checkout is None or checkout.top == checkout.git_dir:
        return
    if not project.backup:
        message = f"{project.safe_folder} cannot be written, so the safe copy is not kept up to date from here"
        yield Finding(NOTE, "Git", message, "In an agent's sandbox that is expected, and the hooks see to it.")
    if not project.settings.include_git or git.ask_state(checkout, project.store)():
        return
    if not git.find_git():
        remedy = 'Install it, or set "include_git" to false.'
        yield Finding(NOTE, "Git", f"It is not on the PATH, {_WITHOUT_GIT}", remedy)
    elif refusal := git.refusal(checkout.top):
        remedy = "Mend what `git status` reports there."
        if "safe.directory" in refusal:
            remedy = f"If you trust it, run `git config --global --add safe.directory {checkout.top}`."
        yield Finding(FAULT, "Git", f"It refuses this repository, {_WITHOUT_GIT}: {refusal.splitlines()[0]}", remedy)
    else:
        message = (
            f"It did not describe the working tree within the {git.TIMEOUT} s that a hook can wait, {_WITHOUT_GIT}"
        )
        remedy = 'If `git status` is slow, `git gc` and "core.untrackedCache" may help. Or set "include_git" to false.'
        yield Finding(NOTE, "Git", message, remedy)


def check_agents(project: Project) -> Iterator[Finding]:
    """The agents that `recall install` connects, and those that have the plugin."""
    site = plans.site_of(project)
    connected = [client for client in CLIENTS if plans.is_connected(client, site)]
    if connected and not launcher.leads_somewhere():
        message = f"{launch_command.path()} does not lead to Recall, so connected agents run without it"
        yield Finding(FAULT, "Launcher", message, RUN_FIX, launcher.point_here)
    silent = {finding.subject: finding for finding in _silences(project)}
    yield from silent.values()
    for client in CLIENTS:
        if client in connected:
            yield from _out_of_date(client, site)
        if client.title in silent:
            continue
        if client in connected or (client.has_plugin and client.has_plugin()):
            yield _connection(client, site)
        elif client.is_present():
            yield Finding(NOTE, client.title, "Not connected", f"Run `recall install --{client.flag}`.")


def _silences(project: Project) -> Iterator[Finding]:
    for agent in map(agents.load, agents.NAMES):
        since = connected_since(project, agent)
        if silence := since and find_silence(project, agent, since):
            yield Finding(FAULT, agent.TITLE, silence.cause, silence.remedy)


def _out_of_date(client: Client, site: Site) -> Iterator[Finding]:
    remedy = f"Run `recall install --{client.flag}`."
    for change in plans.to_connect(client, site):
        if change.refusal:
            yield Finding(NOTE, client.title, f"Recall cannot edit {change.part.path}: {change.refusal}", remedy)
        elif change.is_needed:
            state = "is missing" if change.before is None else "is not what this version of Recall writes"
            yield Finding(NOTE, client.title, f"{change.part.path} {state}", remedy)


def _connection(client: Client, site: Site) -> Finding:
    if not client.is_approved:
        return Finding(FINE, client.title, "Connected")
    if client.is_approved(site):
        return Finding(FINE, client.title, "Connected and approved; it asks again when the hooks or the plugin change")
    # A teammate who does not use this client has nothing to mend.
    level = FAULT if client.is_present() else NOTE
    return Finding(level, client.title, "It skips Recall's hooks, as they are not approved", client.how_to_approve)


def check_errors(project: Project) -> Iterator[Finding]:
    """What the hooks have logged."""
    paths = faults.log_paths(project.root, project)
    since = clock.from_epoch(time.time() - _RECENT_SECONDS)
    recent = [fault for fault in faults.read(paths) if fault.is_error and fault.time > since]
    if not recent:
        yield Finding(FINE, "Errors", "None in the last week")
        return
    recorded = clock.from_epoch(files.changed_at(project.path(HISTORY)))
    log = next(filter(os.path.exists, paths))
    remedy = f"The log is {log}. Once it is dealt with, `recall doctor --fix` clears it."
    for fault in recent[-_ERRORS_SHOWN:]:
        is_over = fault.time < recorded and not fault.trace  # recording has worked since, and it was no bug
        message = f"{clock.to_minute(fault.time)} UTC: {fault.message}"
        yield Finding(NOTE if is_over else FAULT, "Errors", message, remedy, lambda: faults.clear(paths))
