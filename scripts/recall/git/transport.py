"""What makes a git that works in another folder connect as `git push` in the project would.

Git reads the project's configuration in the project, so that every `includeIf` is decided there. The result travels in
the environment, since it may hold credentials.
"""

from __future__ import annotations

import os
import re
import subprocess

from recall.git.checkout import Checkout
from recall.git.commands import find_git

REMOTE = "recall-sync"  # the name that the remote goes by

# Who can answer, should git need a password.
AT_TERMINAL, AT_SCREEN, NOBODY = "terminal", "screen", "nobody"
_SILENCING = {
    AT_TERMINAL: {},
    AT_SCREEN: {"GIT_TERMINAL_PROMPT": "0"},
    NOBODY: {
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_ASKPASS": "",  # which overrules `core.askPass` too
        "SSH_ASKPASS": "false",
        "SSH_ASKPASS_REQUIRE": "never",
        "GCM_INTERACTIVE": "never",
    },
}
_UNASKED = [("credential.interactive", "false"), ("push.gpgSign", "false")]

# These describe the project's repository and its code, or have been followed already.
_NOT_LENT = r"(include|includeif|extensions|remote|branch|hook)\.|core\.worktree|fetch\.bundle"
_NOT_LENT_OF_REMOTE = r"url|pushurl|fetch|push|mirror|promisor|partialclonefilter|negotiation.*"
# Git reads the user's own files again, so these lists would be doubled. An empty value clears one.
_LISTS = r"credential\.(.*\.)?helper|http\.(.*\.)?(extraheader|curloptresolve)|push\.pushoption"
_LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE")
# Git speaks English, since its errors are read. A mirror's refs are files, which any git on the machine can read.
_FIXED = {"LANGUAGE": "en", "GIT_DEFAULT_REF_FORMAT": "files"}


def plain_environment() -> dict[str, str]:
    """This process's, less what points git at a repository."""
    return {**{name: value for name, value in os.environ.items() if name not in _LOCATING}, **_FIXED}


def environment(checkout: Checkout, remote: str, url: str, answerer: str) -> dict[str, str]:
    """In which `REMOTE` is `remote`, a name or an address. `url` is where git says that it is pushed to."""
    own, lent = f"remote.{remote}.", []
    for key, value in _settings(checkout):
        if key.startswith(own) and not re.fullmatch(_NOT_LENT_OF_REMOTE, key.removeprefix(own)):
            lent.append((f"remote.{REMOTE}.{key.removeprefix(own)}", value))
        elif not re.match(_NOT_LENT, key):
            lent.append((key, value))
    if remote == url:
        lent.append((f"remote.{REMOTE}.url", url))
    else:  # `insteadOf` has been applied. Git rewrites an address once, so this alias keeps it from doing so again
        lent += [(f"remote.{REMOTE}.url", f"{REMOTE}:"), (f"url.{url}.insteadOf", f"{REMOTE}:")]
    settings = [*((key, "") for key in dict(lent) if re.fullmatch(_LISTS, key)), *lent]
    settings += _UNASKED if answerer == NOBODY else []
    variables = {**plain_environment(), **_SILENCING[answerer], "GIT_CONFIG_COUNT": str(len(settings))}
    variables.pop("GIT_CONFIG_PARAMETERS", None)  # they are among the settings
    for number, (key, value) in enumerate(settings):
        variables.update({f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value})
    return variables


def _settings(checkout: Checkout) -> list[tuple[str, str]]:
    """In git's order. A key without a value is true."""
    command = [find_git(), "-C", checkout.top, "config", "--list", "-z"]
    listed = subprocess.run(command, env=plain_environment(), stdin=subprocess.DEVNULL, capture_output=True).stdout
    rows = (row.partition("\n") for row in os.fsdecode(listed).split("\0")[:-1])
    return [(key, value if has_value else "true") for key, has_value, value in rows]
