"""Imports point one way, and nothing but the standard library is needed."""

import ast
import graphlib
import sys

import pytest

from tests.support.tools import CHECKOUT

PACKAGE = CHECKOUT / "scripts" / "recall"

# A part may import from the layers above its own, and from its own layer as long as no cycle results.
LAYERS = [
    "record errors turn ids clock files file_lock home jsonc late quickjson settings checkout remote git fence redact",
    "store faults usage",
    "history agents",
    "capture digest",
    "context",
    "notes",
    "briefing search importing sharing install",
    "projects forget doctor",
    "mcp web",
    "cli",
    "hooks",
]
LAYER_OF = {part: number for number, layer in enumerate(LAYERS) for part in layer.split()}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def test_imports_point_one_way():
    uses = {part_of(path): set() for path in PACKAGE.rglob("*.py") if part_of(path) != "__init__"}
    assert uses.keys() == LAYER_OF.keys()
    for path in PACKAGE.rglob("*.py"):
        for name in imports(path):
            top, _, rest = name.partition(".")
            used, user = rest.partition(".")[0], part_of(path)
            if top == "recall" and used in uses and used != user:
                assert LAYER_OF[used] <= LAYER_OF[user], f"{path} imports {name}"
                uses[user].add(used)
    graphlib.TopologicalSorter(uses).prepare()


def test_vendored_code_stands_alone():
    paths = list((CHECKOUT / "vendor").rglob("*.py"))
    assert paths
    assert [path for path in paths if any(name.partition(".")[0] == "recall" for name in imports(path))] == []


@pytest.mark.skipif(sys.version_info < (3, 10), reason="needs the list of standard modules")
def test_only_the_standard_library_and_numpy_are_imported():
    paths = [*(CHECKOUT / "scripts").rglob("*.py"), *(CHECKOUT / "vendor").rglob("*.py")]
    tops = {name.partition(".")[0] for path in paths for name in imports(path)}
    assert tops - sys.stdlib_module_names == {"recall", "textrank", "sentence_encoder", "numpy"}


@pytest.mark.parametrize("event", ["SessionStart", "UserPromptSubmit", "PreToolUse", "Stop", "SessionEnd"])
def test_a_hook_loads_nothing_heavy(sandbox, event):
    sandbox.cli("remember", "--pin", "Run the linter before every commit")
    session = sandbox.session().prompt("Fix the linter's findings").bash("pytest", "3 passed").reply("Fixed.")
    sandbox.hook("SessionEnd", session)
    stdin = sandbox.payload(
        event,
        session.turn("Commit it") if "Start" not in event else session,
        prompt="the linter",
        tool_input={"file_path": "a.py"},
    )
    report = sandbox.run(sys.executable, "-S", "-X", "importtime", CHECKOUT / "scripts/hook.py", stdin=stdin).stderr
    loaded = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "recall.hooks.main" in loaded
    heavy = {"recall.web", "recall.mcp", "recall.search", "recall.cli", "sentence_encoder", "numpy", "sqlite3"}
    assert loaded & {*heavy, "typing", "dataclasses", "argparse", "pathlib"} == set()
