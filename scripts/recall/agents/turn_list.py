"""The turns of one session, collected as a reader goes through its file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from recall.agents.entries import Entries
from recall.agents.protocol import RawTurn
from recall.base.ids import stable_id
from recall.base.turn import PROMPT, Entry, Turn, is_automatic
from recall.git.reflog import Branches


class OpenTurn(Entries):
    def __init__(self, key: str, time: str, offset: int, folder: str, said: Sequence[Entry]) -> None:
        super().__init__()
        self.key, self.time, self.offset, self.folder = key, time, offset, folder
        self.prompt = next((entry.text for entry in said if entry.kind == PROMPT), "")
        self.is_undone, self.is_scripted = False, is_automatic(said)
        self.add(*said)


class TurnList:
    def __init__(self, agent: str, session: str, folder: str) -> None:
        self.turns: list[OpenTurn] = []
        self.folder = folder  # where the agent is working now
        self._agent, self._session, self._launched_in = agent, session, folder

    def open(self, key: str, time: str, offset: int = 0, said: Sequence[Entry] = ()) -> OpenTurn:
        """`key` and `time` name the turn in any copy of the session. Reading from `offset` must give it again."""
        self.turns.append(OpenTurn(key, time, offset, self.folder, said))
        return self.turns[-1]

    def current(self, key: str, time: str) -> OpenTurn:
        """The turn that a row belongs to. One that comes before any prompt opens its own."""
        return self.turns[-1] if self.turns else self.open(key, time)

    def raw_turns(self) -> Iterator[RawTurn]:
        branches = Branches()
        for each in self.turns:
            identity, branch = stable_id(self._agent, each.key, each.time), branches.at(each.folder, each.time)
            turn = Turn(identity, self._session, self._agent, each.time, branch, tuple(each.items))
            turn = turn._replace(scripted=each.is_scripted, undone=each.is_undone, folder=self._launched_in)
            yield RawTurn(turn, each.folder, each.offset, shown=tuple(each.shown))
