"""Whether git gives the facts that the digest asks of it."""

from __future__ import annotations

from collections.abc import Iterator

from recall.git import commands as git
from recall.store.project import Project
from recall.upkeep.doctor.finding import FAULT, NOTE, Finding

_LACK = "so the digest has no branch, commits or changes"


def check(project: Project) -> Iterator[Finding]:
    checkout = project.checkout
    if checkout is None or checkout.top == checkout.git_dir:
        return
    if not project.backup:
        message = f"{project.safe_folder} cannot be written, so the safe copy is not kept up to date from here"
        yield Finding(NOTE, "Git", message, "In an agent's sandbox that is expected, and the hooks see to it.")
    if not project.settings.include_git or git.ask_state(checkout, project.store)():
        return
    if not git.is_installed():
        yield Finding(NOTE, "Git", f"It is not on the PATH, {_LACK}", 'Install it, or set "include_git" to false.')
    elif refusal := git.refusal(checkout.top):
        remedy = "Mend what `git status` reports there."
        if "safe.directory" in refusal:
            remedy = f"If you trust it, run `git config --global --add safe.directory {checkout.top}`."
        yield Finding(FAULT, "Git", f"It refuses this repository, {_LACK}: {refusal.splitlines()[0]}", remedy)
    else:
        message = f"It did not describe the working tree within the {git.TIMEOUT} s that a hook can wait, {_LACK}"
        remedy = 'If `git status` is slow, `git gc` and "core.untrackedCache" may help. Or set "include_git" to false.'
        yield Finding(NOTE, "Git", message, remedy)
