"""Running every check."""

from __future__ import annotations

import os

from recall.base.errors import RecallError
from recall.git.checkout import find_checkout
from recall.history.backup.settle import settled
from recall.store import faults
from recall.store.opening import Excluded, open_project
from recall.store.project import GITIGNORE, HISTORY
from recall.store.settings import FILE_NAME, user_file
from recall.upkeep.doctor import contents, environment, privacy
from recall.upkeep.doctor.finding import FAULT, FINE, NOTE, Finding, check_encodings

_CHECKS = (
    environment.check_settings,
    privacy.check_store,
    privacy.check_builds,
    environment.check_git,
    contents.check_history,
    contents.check_capture,
    contents.check_search,
    environment.check_agents,
    contents.check_notes,
    environment.check_errors,
)


def examine(folder: str) -> list[Finding]:
    findings = [environment.check_interpreter()]
    try:
        project = open_project(folder)
    except Excluded as error:
        return [*findings, Finding(NOTE, "Project", error.cause, error.remedy)]
    except (RecallError, OSError) as error:
        undecodable = list(check_encodings("Settings", _settings_files(folder)))
        return findings + (undecodable or [Finding(FAULT, "Project", *faults.explain(error))])
    # A `.gitignore` that is missing by itself is to be reported, and mending would replace it unasked.
    if os.path.exists(project.path(GITIGNORE)) or not os.path.exists(project.path(HISTORY)):
        settled(project)
    for check in _CHECKS:
        try:
            findings.extend(check(project))
        except Exception as error:  # a check that cannot finish has found a fault, and the others still run
            findings.append(Finding(FAULT, check.__name__.removeprefix("check_").capitalize(), *faults.explain(error)))
    # A store that would be shipped must not be called private.
    is_exposed = any(each.subject == privacy.EXPOSURE for each in findings)
    return [each for each in findings if not (is_exposed and (each.level, each.subject) == (FINE, "Store"))]


def _settings_files(folder: str) -> list[str]:
    checkout = find_checkout(os.path.realpath(folder))
    tops = dict.fromkeys([checkout.top, checkout.main_top] if checkout else [folder])
    return [os.path.realpath(user_file()), *(os.path.join(top, FILE_NAME) for top in tops)]
