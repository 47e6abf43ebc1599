"""Turns that were begun in a client that keeps a database rather than transcripts, and never reported as over.

If the client was killed, the next session to start, in any agent, reads them from that database. So do `save`,
`pause` and `unpause`, which may come in the middle of a turn.
"""

from __future__ import annotations

from collections.abc import Iterator

from recall import agents
from recall.agents.protocol import RawTurn
from recall.base.errors import RecallError
from recall.store import sessions
from recall.store.project import Project


def recover(project: Project, *, keep_watching: bool) -> None:
    """Call with the store locked."""
    begun = _begun(project)
    for session in begun:  # first, or an unreadable database would trouble every start
        sessions.update(project, session, is_in_turn=False)
    _record(project, begun)
    for session in begun if keep_watching else ():
        sessions.update(project, session, is_in_turn=True)


def record_archived(project: Project, agent: str, session: str) -> None:
    """For a client that reports a turn as over without sending it. Call with the store locked."""
    if not _record(project, {session: agent}):
        cause = f"A session is not in {agents.load(agent).TITLE}'s database, so it cannot be recorded"
        raise RecallError(cause, "Let it keep its sessions on disk, or update Recall.")
    sessions.update(project, session, is_in_turn=False)


def _record(project: Project, wanted: dict[str, str]) -> bool:
    """`wanted` has the agent of each session. False if some were not found."""
    from recall.capture.recorder import Recorder

    recorder, found = Recorder(project), 0
    for raws in _read(project, wanted):
        found += 1
        for raw in recorder.screen(raws):
            recorder.add(raw)
        recorder.flush()
    return found == len(wanted)


def read_stored(project: Project, agent: str, session: str) -> list[RawTurn]:
    return [raw for raws in _read(project, {session: agent}) for raw in raws]


def read_begun(project: Project) -> Iterator[Iterator[RawTurn]]:
    """The turns of each session that is in the middle of one."""
    return _read(project, _begun(project))


def _read(project: Project, wanted: dict[str, str]) -> Iterator[Iterator[RawTurn]]:
    missing = set(wanted)
    for archive in map(agents.load_archive, set(wanted.values())):
        for stored in (each for path in archive.find_files([project.root]) for each in archive.list_sessions(path)):
            if stored.session in missing:
                missing.remove(stored.session)
                yield archive.read_session(stored)
            if not missing:
                return


def _begun(project: Project) -> dict[str, str]:
    return {record.id: record.agent for record in sessions.live(project) if record.is_in_turn}
