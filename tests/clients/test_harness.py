"""Each client accepts the scripted model, so a failure in the other files here is Recall's."""

import pytest

from tests.support.model import Failure, call

pytestmark = pytest.mark.client

SUM = "echo $((40 + 2))nd"


@pytest.mark.parametrize(
    ("name", "shell_call"),
    [
        ("claude", call("Bash", command=SUM)),
        ("opencode", call("bash", command=SUM, description="Add")),
        ("codex", call("exec_command", cmd=SUM)),
    ],
    ids=["claude", "opencode", "codex"],
)
def test_a_client_runs_a_scripted_tool_call_and_reports_a_scripted_failure(request, model, name, shell_call):
    client = request.getfixturevalue(name)
    model.will(shell_call, Failure("The model is resting."))

    done = client.run("Add the numbers", check=False)

    first, second = model.requests[:2]
    assert "Add the numbers" in first.text
    assert "42nd" in second.text
    assert "The model is resting." in done.stdout + done.stderr
