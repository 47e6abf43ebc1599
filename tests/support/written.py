"""A model's handoff of `work.feature`, and a command that stands in for the model."""

import json
import sys

HANDOFF = """\
## Goal
- Invoice export. Accountants want their invoices as a spreadsheet.
## State
- The download button works, in `export.py`. Nothing has been tried on large accounts.
## Next steps
- Fill in the older invoices
- Send big files in pieces
## Rules
- Never round the amounts in an export.
## Decisions
- None
## Gotchas
- None
"""
RULE = "Never round the amounts."
STATE = "The download button works"

_PROGRAM = """
import json, os, pathlib, sys, time
folder = pathlib.Path(__file__).parent
number = len(list(folder.glob("prompt-*")))
(folder / "pid").write_text(str(os.getpid()))
(folder / f"prompt-{number:02}").write_bytes(sys.stdin.buffer.read())
answers = json.loads((folder / "answers").read_text())
answer = answers[min(number, len(answers) - 1)]
while (folder / "hold").exists() or answer == "hang":
    time.sleep(0.02)
sys.exit("The server is down") if answer == "fail" else sys.stdout.buffer.write(answer.encode())
"""


def model_command(box, *answers, **settings):
    """Make it the user's. The last answer is repeated. Returns a function that lists the prompts so far."""
    (box.home / "model.py").write_text(_PROGRAM)
    (box.home / "answers").write_text(json.dumps(answers))
    box.configure(user=True, learn_command=f'"{sys.executable}" "{box.home / "model.py"}"', **settings)
    return lambda: [path.read_text(encoding="utf-8") for path in sorted(box.home.glob("prompt-*"))]


def handoffs(box):
    return [turn for turn in box.turns() if turn.covers]
