"""An agent is one package, and one line that names it."""

import ast
import json
import re
import shutil

from recall import agents
from recall.notes.note import TYPES
from tests.support import cursor_data
from tests.support.tools import CHECKOUT
from tests.support.web import Served

PACKAGE = CHECKOUT / "scripts" / "recall"


def code_of(path):
    """A file without its comments and docstrings, which may give a client as the reason for something."""
    text = path.read_text(encoding="utf-8")
    if path.suffix != ".py":
        text = re.sub(r"(?s:/\*.*?\*/)|(?<!\S)//.*|Math\.PI", "", text)
        return re.sub(r"(?m)^ +cursor: ", "", text) if path.suffix == ".css" else text
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return ast.unparse(tree)


def test_no_front_names_a_client():
    words = "|".join(name.partition("-")[0] for name in agents.NAMES)
    fronts = [path for front in ("cli", "hooks", "install", "mcp", "web") for path in (PACKAGE / front).rglob("*")]
    paths = [path for path in fronts if path.suffix in (".py", ".js", ".css", ".html")]
    naming = [path for path in paths if re.search(f"(?i)(?<![a-z])(?:{words})(?![a-z])", code_of(path))]
    assert {path.suffix for path in paths} == {".py", ".js", ".css", ".html"}
    assert {path.relative_to(PACKAGE).as_posix() for path in naming} == set()


def test_traits_name_colours_and_note_types_that_exist():
    palette = (PACKAGE / "web/static/styles/base.css").read_text(encoding="utf-8")
    for traits in agents.all_traits():
        assert f"--{traits.colour}: light-dark(" in palette
        assert set(traits.memory_types.values()) <= set(TYPES)


def test_a_copy_of_an_agent_under_another_name_works_everywhere(repo, plugin):
    folder = plugin / "scripts/recall/agents"
    shutil.copytree(folder / "cursor", folder / "quill")
    for path in (folder / "quill").glob("*.py"):
        text = path.read_text(encoding="utf-8").replace("cursor", "quill").replace("Cursor", "Quill")
        path.write_text(text.replace(' or "conversation_id" in payload', ""), encoding="utf-8")
    listing = folder / "__init__.py"
    listing.write_text(listing.read_text(encoding="utf-8").replace('"cursor"', '"cursor", "quill"'), encoding="utf-8")
    box = repo.running(plugin)

    payload = {"hook_event_name": "beforeSubmitPrompt", "quill_version": "1", "conversation_id": "c1", "prompt": "Live"}
    box.script("hook.py", stdin=json.dumps({**payload, "workspace_roots": [str(box.project)]}))
    cursor_data.write_transcript(box.home, box.project, "c2", cursor_data.prompt("Imported"))
    (box.home / ".cursor").rename(box.home / ".quill")
    assert "Quill" in box.cli("import")
    assert {(turn.agent, turn.entries[0].text) for turn in box.turns()} == {("quill", "Live"), ("quill", "Imported")}

    box.cli("install", "--quill")
    assert "ok     Quill        Connected" in box.cli("doctor")
    (box.project / ".quillrules").write_text("Use tabs.")
    assert "Quill\n  reads   .quillrules" in box.cli("rules")

    assert "Connect opencode, Codex, Cursor, Quill, " in box.cli("--help")
    with Served(box) as page:
        assert page.get("project")["agents"]["quill"] == "Quill"
        assert b'[data-agent="quill"] { --hue: var(--violet); }' in page.request("GET", "/styles/agents.css").content
