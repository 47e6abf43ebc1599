"""Who the user is, as git has it, and which authors of turns are somebody else.

Git is asked again only when a file or variable that it goes by has changed, since starting it doubles a hook's time.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from recall.base import files
from recall.base.ids import stable_id
from recall.base.turn import author_name, plain_author
from recall.store import cache
from recall.store.project import Project

_OWN = "own-authors"  # every identity that the user has had in this clone, one a line
_VARIABLES = ("GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_CONFIG")
_KEYS = r"^(user\.|author\.|mailmap\.file|include)"
_RULE = "by address"  # in the cache's stamp, so that verdicts reached by another rule do not count
_BATCH = 100  # authors on one command line


class _Known(NamedTuple):
    state: str  # of git's variables and of the watched files, when git was asked
    watched: list[str]
    author: str
    is_own: dict[str, bool]  # for each author that has been asked about


def own_author(project: Project) -> str:
    """As "Name <address>". Empty outside git, and where git has not been told both."""
    return _current(project).author if project.checkout else ""


def is_own(project: Project, author: str) -> bool:
    return not teammates(project, [author])


def teammate(project: Project, author: str) -> str:
    """The name to show; empty for the user."""
    return teammates(project, [author]).get(author, "")


def teammates(project: Project, authors: Iterable[str]) -> dict[str, str]:
    """Those of `authors` who are not the user, each with the name to show. A turn without an author is the user's."""
    if not (named := set(authors) - {""}):
        return {}
    known = _current(project)
    if new := named - known.is_own.keys():
        known.is_own.update(_judge(project, known.author, new))
        _save(project, known)
    return {author: _shown(author, known.author) for author in named if not known.is_own[author]}


def trusted(project: Project) -> Callable[[str], bool]:
    """A test for the authors who may destroy what is the user's.

    Those have the user's address, or one that the user has joined to it in a mailmap. `is_own` is not enough: it
    follows a line that a teammate has committed, and an address that was borrowed for a day.
    """
    from recall.git import tracking

    user = _address(own_author(project))
    lines = _lines_of(os.path.join(project.top, ".mailmap"))
    writers = tracking.line_authors(project.top, ".mailmap") if lines else {}
    lines = [line for line in lines if line not in writers or _address(writers[line]) == user]
    for path in _git(project, "config", "--path", "mailmap.file"):
        lines += _lines_of(os.path.join(project.top, path))
    joined = [set(re.findall(r"<(.+?)>", line.casefold())) for line in lines if not line.startswith("#")]
    addresses = {user} - {""}
    for each in joined * 2:  # twice, for two addresses that are each joined to a third
        addresses |= each if each & addresses else set()
    return lambda author: not author or _address(author) in addresses


def protected(project: Project) -> Callable[[str], bool]:
    """A test for the authors whose memory only the `trusted` may destroy: they, and whoever the user has been here."""
    is_trusted, former = trusted(project), _former_authors(project)
    return lambda author: author in former or is_trusted(author)


def namesake_advice(project: Project, authors: Iterable[str]) -> list[str]:
    """A remark on each teammate among `authors` who has the user's name, and so may be the user."""
    user = own_author(project)
    return [
        f"{author} has your name but another address, and counts as a teammate. "
        f"If that is you, add this line to the project's .mailmap: {user} <{_address(author)}>"
        for author in sorted(teammates(project, authors))
        if _name(author) == _name(user)
    ]


def stamp(project: Project) -> str:
    """Text that changes when an author comes to be taken for somebody else, or for the user."""
    verdicts = _load(project).is_own and _current(project).is_own
    return stable_id(*sorted(author for author, is_user in verdicts.items() if not is_user))


def _load(project: Project) -> _Known:
    return _Known(*cache.load(project, cache.AUTHORS) or ("", [], "", {}))


def _current(project: Project) -> _Known:
    old = _load(project)
    if old.state == _state_of(old.watched):
        return old
    watched = sorted(set(_sources(project)))
    state, author = _state_of(watched), _ask_author(project)
    may_note = project.checkout and project.backup and os.path.isdir(project.cache)
    if author and may_note and author not in _former_authors(project):
        files.append(os.path.join(project.safe_folder, _OWN), f"{author}\n".encode())
    known = _Known(state, watched, author, _judge(project, author, old.is_own))
    _save(project, known)
    return known


def _save(project: Project, known: _Known) -> None:
    with suppress(OSError):
        if os.path.isdir(project.cache):
            cache.save(project, cache.AUTHORS, known)


def _state_of(watched: list[str]) -> str:
    variables = sorted(item for item in os.environ.items() if item[0].startswith(_VARIABLES))
    return stable_id(_RULE, str(variables), *map(files.stamp, watched))


def _sources(project: Project) -> Iterator[str]:
    """The files that have a say in who is who, or would have if they were there."""
    from recall.git.refs import head_files

    home = os.path.expanduser("~")
    yield os.environ.get("GIT_CONFIG_GLOBAL") or os.path.join(home, ".gitconfig")
    yield os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.join(home, ".config"), "git", "config")
    yield os.path.join(project.top, ".mailmap")
    if project.checkout:
        yield os.path.join(project.checkout.common_dir, "config")
        yield os.path.join(project.checkout.git_dir, "config.worktree")
    fields = "\n".join(_git(project, "config", "-z", "--show-origin", "--get-regexp", _KEYS)).split("\0")
    for origin, setting in zip(fields[::2], fields[1::2]):
        source = os.path.join(project.top, origin.removeprefix("file:"))
        key, _, value = setting.partition("\n")
        yield source
        if key.startswith(("include", "mailmap")):
            folder = project.top if key == "mailmap.file" else os.path.dirname(source)
            yield os.path.join(folder, os.path.expanduser(value))
        if key.startswith("includeif.onbranch:") and project.checkout:
            yield from head_files(project.checkout)


def _ask_author(project: Project) -> str:
    """Left to itself, git would make one up from the names of the account and the machine."""
    lines = _git(project, "-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT")
    return plain_author(lines[0].rpartition(">")[0] + ">") if lines else ""


def _git(project: Project, *command: str) -> tuple[str, ...]:
    from recall.git.commands import run

    return run(project.top, *command) or ()


def _former_authors(project: Project) -> list[str]:
    return _lines_of(os.path.join(project.safe_folder, _OWN))


def _lines_of(path: str) -> list[str]:
    return [line.strip() for line in files.skim(files.read(path)).splitlines()] if os.path.isfile(path) else []


def _judge(project: Project, user: str, authors: Iterable[str]) -> dict[str, bool]:
    """For each of `authors`, whether it shares an address with the user, once `.mailmap` is applied."""
    own = {user, *_former_authors(project)} - {""}
    others = set(authors) - own
    proper = _mapped(project, own | others) if own and others else {}
    addresses = {_address(proper.get(author, author)) for author in own} - {""}
    return {author: author in own or _address(proper.get(author, author)) in addresses for author in authors}


def _mapped(project: Project, authors: set[str]) -> dict[str, str]:
    # Git gives up on the whole list if it cannot parse one of them.
    wanted = [author for author in authors if ">" in author.partition("<")[2] and author == plain_author(author)]
    batches = (wanted[start : start + _BATCH] for start in range(0, len(wanted), _BATCH))
    return dict(pair for batch in batches for pair in zip(batch, _git(project, "check-mailmap", "--", *batch)))


def _shown(author: str, user: str) -> str:
    """A teammate who has the user's name is told apart by the address."""
    name = author_name(author)
    return f"{name} {author_name('<' + _address(author))}" if name.casefold() == _name(user) else name


def _name(author: str) -> str:
    return " ".join(author.partition("<")[0].casefold().split())


def _address(author: str) -> str:
    return author.partition("<")[2].strip("> ").casefold()
