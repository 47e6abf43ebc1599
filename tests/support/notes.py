"""Making and reading notes in a sandbox."""

import json

from recall.notes.loading import find_note
from recall.store.opening import open_project


def secret():
    return "ghp" + "_" + "a1B2c3D4e5F6" * 3


def remember(sandbox, *words):
    """The new note's id."""
    return sandbox.cli("remember", *words).split()[2]


def write_note(sandbox, name, text, **head):
    """A note written by hand."""
    path = sandbox.store / "notes" / f"{name}.md"
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = ["---", *(f"{key}: {value}" for key, value in head.items()), "---"] if head else []
    path.write_text("\n".join([*lines, text, ""]), encoding="utf-8")
    return path


def note_of(sandbox, id):
    return find_note(open_project(str(sandbox.project)), id)


def listed(sandbox, *words):
    return json.loads(sandbox.cli("notes", *words, "--json"))["notes"]


def waiting(sandbox):
    return json.loads(sandbox.cli("review", "--json"))["suggestions"]
