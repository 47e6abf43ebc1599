"""Filling a sandbox's history without a process a session, and asking it things."""

import json

from recall import agents
from recall.capture.recorder import Recorder
from recall.history.backup.settle import settled
from recall.search.engine import search
from recall.search.index.query import Filters
from recall.store.opening import locked, open_project


class Memory:
    def __init__(self, sandbox):
        self.box = sandbox
        self.index = sandbox.store / ".cache" / "index.sqlite"

    @property
    def project(self):
        return settled(open_project(str(self.box.project)))  # as every front does

    def record(self, transcript):
        with locked(self.project):
            recorder = Recorder(self.project)
            for turn in agents.load_transcripts("claude-code").read_turns(str(transcript.path)):
                recorder.add(turn)
            recorder.flush()
        return transcript

    def say(self, session, prompt, reply="Done.", **options):
        return self.record(self.box.session(session, **options).turn(prompt, reply))

    def hits(self, query, *, limit=10, offset=0, **filters):
        return search([self.project], query, Filters(**filters), limit=limit, offset=offset)

    def found(self, query, **options):
        """Each hit's session, or its note's id."""
        return [hit.session or hit.id for hit in self.hits(query, **options)]

    def results(self, *words, **options):
        """From the real command."""
        return json.loads(self.box.cli("search", "--json", *words, **options))["results"]

    def edit_history(self, old, new):
        history = self.box.history
        assert old in history
        (self.box.store / "history.md").write_bytes(history.replace(old, new).encode())

    def hiding(self, module):
        """An environment in which importing `module` fails."""
        folder = self.box.home / f"without-{module}"
        folder.mkdir()
        (folder / f"{module}.py").write_text("raise ImportError('not installed')")
        return {"PYTHONPATH": str(folder)}


def highlighted(hit):
    return [hit.passage[start:end] for start, end in hit.highlights]
