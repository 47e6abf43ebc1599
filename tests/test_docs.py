"""The manual cannot drift from the product."""

import json
import re
import sys

import pytest

from recall import __version__
from recall.cli.main import COMMANDS, parser_of
from recall.store.settings import Settings
from tests.support.sandbox import need_git
from tests.support.tools import CHECKOUT

NAMES = [name for group in COMMANDS.values() for name in group]
PAGES = [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def page(name):
    return (CHECKOUT / name).read_text(encoding="utf-8")


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def options(parser):
    for action in parser._actions:
        yield from (option for option in action.option_strings if option.startswith("--") and option != "--help")
        if isinstance(action.choices, dict):
            for word, subparser in action.choices.items():
                yield word
                yield from options(subparser)


@pytest.mark.parametrize("name", NAMES)
def test_every_command_and_option_is_documented(name):
    rows = "\n".join(re.findall(rf"(?m)^\| `{name}[ `].*", page("docs/commands.md")))
    assert rows
    assert [option for option in options(parser_of(name)) if not re.search(rf"{option}(?![\w-])", rows)] == []


def test_every_slash_command_is_documented_and_is_a_command():
    names = {path.stem for path in (CHECKOUT / "commands").glob("*.md")} | {"handoff"}  # which is a skill
    assert names == set(re.findall(r"`/recall:(\w+)`", page("docs/commands.md")))
    assert names <= {*NAMES, "help"}


def test_every_setting_is_documented_with_its_default():
    documented = dict(re.findall(r"(?m)^\| `(\w+)` \| `(.*?)` \|", page("docs/settings.md")))
    assert documented == {name: json.dumps(default) for name, default in Settings()._asdict().items()}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_page_is_listed_and_its_links_lead_somewhere(path):
    assert path.name == "README.md" or f"({path.relative_to(CHECKOUT).as_posix()})" in page("README.md")
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", path.read_text(encoding="utf-8")):
        target = path.parent / name if name else path
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_shows_what_its_command_prints(sandbox):
    assert "python3 scripts/cli.py digest examples/session.jsonl" in page("README.md")
    assert sandbox.cli("digest", CHECKOUT / "examples/session.jsonl") in page("README.md")


def test_the_search_page_shows_what_its_command_prints(sandbox):
    command, shown = re.search(r"(?s)\$ recall (.*?)\n(.*?)```", page("docs/search.md")).groups()
    need_git()
    sandbox.run(sys.executable, CHECKOUT / "examples/build.py", sandbox.project).check_returncode()
    assert sandbox.cli(*command.split()) == shown


def test_the_plugins_the_package_and_the_changelog_have_one_version():
    for manifest in (".claude-plugin/plugin.json", ".codex-plugin/plugin.json"):
        assert json.loads(page(manifest))["version"] == __version__
    assert re.search(r"(?m)^## ([\d.]+) ", page("CHANGELOG.md"))[1] == __version__
