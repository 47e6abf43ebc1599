"""What a handler is given, and how it reads untrusted values from it."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from http import HTTPStatus
from typing import Any, NamedTuple, TypeVar

from recall.base.errors import RecallError
from recall.history.backup.settle import settled
from recall.search.index.query import Filters, filters_of
from recall.store import known_projects
from recall.store.opening import open_project
from recall.store.project import Project

Json = dict[str, Any]
Item = TypeVar("Item")

_PAGE = 30
_LARGEST_PAGE = 200
_MOST_DIGITS = 9
_KIND_NAMES = {str: "text", bool: "true or false", list: "a list of texts"}


class Refused(RecallError):
    """A failure with an HTTP status of its own. Any other `RecallError` is a 400."""

    def __init__(self, status: HTTPStatus, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.status = status


class ProjectMissing(Refused):
    def __init__(self, folder: str) -> None:
        remedy = "It was moved or deleted. If it was moved, run `recall serve` in its new place."
        super().__init__(HTTPStatus.GONE, f"The project's folder is missing: {folder}", remedy)


class Page(NamedTuple):
    offset: int
    limit: int

    def of(self, name: str, rest: Sequence[object]) -> Json:
        """The answer for this page. `rest` starts at the offset, and is longer than the limit if a page follows."""
        return {name: rest[: self.limit], "next": self.offset + self.limit if len(rest) > self.limit else None}

    def cut(self, items: Sequence[Item]) -> Sequence[Item]:
        return items[self.offset : self.offset + self.limit + 1]


@dataclass(frozen=True)
class Request:
    served: str  # the top folder of the project that the server was started in
    id: str  # what the path names, in a route that takes one
    query: Mapping[str, str]
    body: Mapping[str, object]

    @cached_property
    def project(self) -> Project:
        """The one that is served, or a known one that the query names. Opened anew, so that new settings count."""
        folder = self.text("project")
        if folder in ("", self.served) or (os.path.isdir(self.served) and open_project(self.served).root == folder):
            folder = self.served
        elif all(entry.root != folder for entry in known_projects.entries()):
            remedy = "It may have been moved. `recall projects` lists them."
            raise Refused(HTTPStatus.NOT_FOUND, "That is not a known project", remedy)
        project = open_project(folder) if os.path.isdir(folder) else None
        if not project or folder not in (project.top, project.root):  # what is left of it may lie in another
            raise ProjectMissing(folder)
        return settled(project)

    def text(self, name: str) -> str:
        return self.query.get(name, "")

    def flag(self, name: str) -> bool:
        return self.text(name) not in ("", "0", "false")

    def number(self, name: str, default: int) -> int:
        given = self.text(name)
        if given and not (given.isdecimal() and len(given) <= _MOST_DIGITS):
            raise RecallError(f"{name} is {given[:40]!r}", "Give a whole number, 0 or more.")
        return int(given) if given else default

    def page(self) -> Page:
        return Page(self.number("offset", 0), max(min(self.number("limit", _PAGE), _LARGEST_PAGE), 1))

    def filters(self) -> Filters:
        return filters_of(*map(self.text, Filters._fields))

    def fields(self, **kinds: type) -> Json:
        """The body, once it is known to hold only these fields, each of its kind."""
        for name, value in self.body.items():
            if name not in kinds:
                raise RecallError(f"{name[:40]!r} cannot be given here", f"Give {', '.join(kinds) or 'no fields'}.")
            items = value if isinstance(value, list) else []
            if not isinstance(value, kinds[name]) or not all(isinstance(item, str) for item in items):
                raise RecallError(f"{name} is of the wrong kind", f"Give {_KIND_NAMES[kinds[name]]}.")
        return dict(self.body)
