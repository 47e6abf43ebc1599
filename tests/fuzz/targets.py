"""What must hold for any bytes given to each reader. Each takes the bytes and an empty folder."""

from recall import agents
from recall.base.errors import RecallError
from recall.capture.recorder import Recorder
from recall.digest.compose import compose
from recall.history.blocks import Block, read_block, write_block
from recall.history.read import all_sessions
from recall.history.write import open_catalog
from recall.store import settings
from recall.store.opening import locked, open_project


def transcript(data, folder):
    """Whatever an agent's reader makes of the bytes is recorded, once, and can be digested."""
    path = folder / "transcript.jsonl"
    path.write_bytes(data)
    project = open_project(str(folder))
    sizes = []
    for _ in range(2):
        with locked(project):
            recorder = Recorder(project)
            for name in ("claude-code", "codex", "cursor"):
                for raw in agents.load_transcripts(name).read_turns(str(path)):
                    recorder.add(raw)
            recorder.flush()
        sizes.append([len(turn.entries) for session in all_sessions(project) for turn in session])
    assert sizes[0] == sizes[1]
    _digest(project)


def history(data, folder):
    """Only declared errors escape, and what was read survives a round trip."""
    project = open_project(str(folder))
    with locked(project):
        (folder / ".recall/history.md").write_bytes(data)
        try:
            open_catalog(project)
        except RecallError:
            return
    for turn in _digest(project):
        assert read_block(write_block(Block(turn))).turn == turn


def settings_file(data, folder):
    (folder / settings.FILE_NAME).write_bytes(data)
    try:
        project = open_project(str(folder))
    except RecallError:
        return
    assert list(map(type, project.settings)) == list(map(type, settings.Settings()))


def _digest(project):
    turns = sorted((turn for session in all_sessions(project) for turn in session), key=lambda turn: turn.time)
    assert len(compose(turns, project.settings)) <= project.settings.max_context_chars
    return turns


TARGETS = {"transcript": transcript, "history": history, "settings": settings_file}
