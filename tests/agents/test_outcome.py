import pytest

from recall.agents.outcome import command_entries

LOGGED = "Error: connection refused\n12 passed in 0.4s"


@pytest.mark.parametrize(
    ("command", "output", "exit_failed", "outcome"),
    [
        ("pytest", LOGGED, False, ("ok", "12 passed in 0.4s")),
        ("pytest | tail", LOGGED, False, ("ok", "12 passed in 0.4s")),
        ("pytest | tail", "1 failed, 3 passed", False, ("failed", "1 failed, 3 passed")),
        ("npm test", "expected 2 errors\n5 passing", False, ("ok", "5 passing")),
        ("go test ./... | tail", "FAIL a 1s\nok b 1s", False, ("failed", "FAIL a 1s")),
        ("tsc; true", "a.ts: error TS2304: no name", False, ("failed", "a.ts: error TS2304: no name")),
        ("make", "Exit code 2\nno rule for x\n3 passed", True, ("failed", "no rule for x")),
        ("cat log | tail", "2 failed", False, ("ok", "")),
        ("cargo build", "", None, ("", "")),
    ],
)
def test_a_commands_outcome(command, output, exit_failed, outcome):
    assert command_entries(command, output, exit_failed)[0][2:] == outcome
