"""A thread: the turns of one piece of work, over one or more sessions, with its handoff."""

import json
import time
from typing import NamedTuple

from recall.base import clock
from recall.base.ids import short_session
from recall.base.turn import Statement
from recall.digest.rows import Row, markdown_of

LATELY_SECONDS = 30 * 24 * 3600  # work that was left for this long has been given up

# How much a thread amounts to.
GREETING, SCRIPTED, SLIGHT, WORK = range(4)


class Thread(NamedTuple):
    """It is kept as JSON. Increment `cache.VERSION` when its fields change."""

    sessions: list[str]  # oldest first
    title: str
    title_turn: str  # that the title's words came from
    parts: list[list[str]]  # each a session, with when its first and last turns in this thread began
    started: str
    time: str  # of its latest turn
    worked: str  # of its latest turn that changed something
    branch: str
    folder: str
    files: list[str]  # that it changed and did not delete, the latest first
    commits: list[str]  # their subjects
    pull_requests: list[str]
    open_because: str  # such as "steps left"; empty if the conversation left nothing open
    unsaved: list[str]  # files that the agent changed and did not commit
    unpushed: list[str]  # the subjects of commits that it did not push
    has_run: bool  # a program that may have changed files without naming them
    weight: int
    teammate: str  # the name of whose it is; empty if the user has worked on it
    is_done: bool  # the user has said so, which outweighs whatever is left
    heading: str
    rows_as_json: str  # a start needs the rows of one thread, and to parse them all would be slow
    number: int = 1  # among the threads that end with the same session, the latest first

    @property
    def id(self) -> str:
        return short_session(self.sessions[-1]) + (f"-{self.number}" if self.number > 1 else "")

    @property
    def rows(self) -> list[Row]:
        rows = (Row(*row) for row in json.loads(self.rows_as_json))
        return [row._replace(statements=[Statement(*each) for each in row.statements]) for row in rows]

    @property
    def handoff(self) -> str:
        return markdown_of(self.heading, self.rows)

    @property
    def is_recent(self) -> bool:
        return self.time >= clock.from_epoch(time.time() - LATELY_SECONDS)

    @property
    def moment(self) -> str:
        """What a correction knows it by, whatever it is called and however it goes on."""
        return f"{self.sessions[-1]} {self.time}"

    def has_moment(self, moment: str) -> bool:
        session, _, when = moment.rpartition(" ")
        return session in self.sessions and self.started <= when <= self.time
