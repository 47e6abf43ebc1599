"""Imports point one way, and nothing but the standard library is needed."""

import ast
import graphlib
import sys

import pytest

from tests.support.tools import CHECKOUT

PACKAGE = CHECKOUT / "scripts" / "recall"

# Lowest first. A package may import only from those before it.
ROOMS = """
    base git text redact store agents history capture importing digest notes search resume install upkeep team
    mcp web cli hooks
    """.split()


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def module_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")


def import_graph():
    """Each module with those that it names, in a function or for the type checker too."""
    paths = {module_of(path): path for path in PACKAGE.rglob("*.py")}
    return {
        module: {name if name in paths else name.rpartition(".")[0] for name in imports(path)} & paths.keys()
        for module, path in paths.items()
    }


def test_every_module_lives_in_a_room():
    assert {path.name for path in PACKAGE.glob("*.py")} == {"__init__.py"}
    assert {path.parent.name for path in PACKAGE.glob("*/*.py")} == set(ROOMS)


def test_imports_point_one_way():
    def floor(module):
        return -1 if module == "recall" else ROOMS.index(module.split(".")[1])

    assert [(user, used) for user, uses in import_graph().items() for used in uses if floor(used) > floor(user)] == []


def test_only_agents_imports_an_agents_own_modules():
    own = tuple(f"recall.agents.{path.parent.name}" for path in PACKAGE.glob("agents/*/transcript.py"))
    users = {user for user, uses in import_graph().items() if any(used.startswith(own) for used in uses)}
    assert {user for user in users if not user.startswith("recall.agents.")} == set()


def test_no_modules_import_each_other():
    graphlib.TopologicalSorter(import_graph()).prepare()


def test_vendored_code_stands_alone():
    paths = list((CHECKOUT / "vendor").rglob("*.py"))
    assert paths
    assert [path for path in paths if any(name.partition(".")[0] == "recall" for name in imports(path))] == []


@pytest.mark.skipif(sys.version_info < (3, 10), reason="needs the list of standard modules")
def test_only_the_standard_library_and_numpy_are_imported():
    paths = [*(CHECKOUT / "scripts").rglob("*.py"), *(CHECKOUT / "vendor").rglob("*.py")]
    tops = {name.partition(".")[0] for path in paths for name in imports(path)}
    assert tops - sys.stdlib_module_names == {"recall", "textrank", "sentence_encoder", "numpy"}


@pytest.mark.parametrize(
    "event", ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUseFailure", "Stop", "SessionEnd"]
)
def test_a_hook_loads_nothing_heavy(sandbox, event):
    sandbox.cli("remember", "--pin", "Run the linter before every commit")
    session = sandbox.session().prompt("Fix the linter's findings").bash("pytest", "3 passed").reply("Fixed.")
    sandbox.hook("SessionEnd", session)
    sandbox.hook("UserPromptSubmit", session, prompt="the linter")  # a first request looks up earlier work
    stdin = sandbox.payload(
        event,
        session.turn("Commit it") if "Start" not in event else session,
        prompt="the linter",
        tool_input={"file_path": "a.py"},
    )
    report = sandbox.run(sys.executable, "-S", "-X", "importtime", CHECKOUT / "scripts/hook.py", stdin=stdin).stderr
    loaded = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "recall.hooks.main" in loaded
    heavy = {"recall.web", "recall.mcp", "recall.search.index", "recall.cli", "sentence_encoder", "numpy"}
    heavy |= {"sqlite3"}
    assert loaded & {*heavy, "dataclasses", "argparse", "pathlib"} == set()
