"""What a subagent is given, when a file's note comes, and which tool calls need no permission."""

import pytest

from tests.support.experience import learn_of_rtk, told
from tests.support.notes import write_note

NOTE = "Amounts in the ledger are integers."


def test_a_subagent_gets_pinned_notes_commands_and_pitfalls_within_the_limit(repo):
    assert repo.hook("SubagentStart", agent_id="a1") == {}
    learn_of_rtk(repo)
    for number in range(40):
        write_note(repo, f"rule-{number}", f"Rule {number} holds in every part of the shop.", pinned="true")
    write_note(repo, "loose", NOTE)

    given = told(repo, "SubagentStart", agent_id="a1", agent_type="Explore")

    assert 1400 < len(given) <= 1500 and given.endswith("</recalled-memory>")
    assert "holds in every part" in given and "Pitfall" in given and "- Test:" in given and NOTE not in given
    assert repo.hook("SubagentStart", agent_id="a2", agent_type="fork") == {}
    repo.configure(hints=False, recall_notes="off")
    assert repo.hook("SubagentStart", agent_id="a3") == {}


@pytest.mark.parametrize(
    "tool, arguments",
    [("Read", {"file_path": "ledger.py"}), ("Bash", {"command": "sed -n '1,40p' \"ledger.py\"|head"})],
)
def test_reading_a_file_brings_its_note_and_the_edit_does_not_again(repo, tool, arguments):
    (repo.project / "ledger.py").touch()
    repo.cli("remember", NOTE, "--path", "ledger.{py,sql}")
    session = repo.session()
    assert told(repo, "PreToolUse", session, tool_name="Bash", tool_input={"command": "cat README.md"}) == ""

    assert NOTE in told(repo, "PreToolUse", session, tool_name=tool, tool_input=arguments)
    assert told(repo, "PreToolUse", session, tool_name="Edit", tool_input={"file_path": "ledger.py"}) == ""


def test_only_reading_this_projects_memory_is_allowed_unasked(repo):
    elsewhere = repo.at("ledger")
    for box in (repo, elsewhere):
        box.stop(box.session().turn(f"Plan the {box.project.name}"))

    def is_allowed(tool, **arguments):
        answer = repo.hook("PreToolUse", tool_name=f"mcp__plugin_recall_recall__{tool}", tool_input=arguments)
        return answer.get("hookSpecificOutput", {}).get("permissionDecision") == "allow"

    assert is_allowed("search", query="plan") and is_allowed("how") and is_allowed("read", id=repo.turns()[0].id)
    assert is_allowed("report", project=str(repo.project)) and is_allowed("why", project="shop")
    assert not is_allowed("search", query="plan", project="all") and not is_allowed("recent", project="ledger")
    assert not is_allowed("read", id=elsewhere.turns()[0].id) and not is_allowed("read")
    assert not any(map(is_allowed, ["projects", "remember", "correct", "handoff", "unheard_of"]))
