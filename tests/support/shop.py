"""A small piece of work for Claude Code to do, and the check that a later request to the model remembers it."""

from __future__ import annotations

from recall.base.fence import TAG
from tests.support.model import call, say

SECRET = "gh" + "p_" + "x7Kq2mVb9" * 4
GOAL = "Add a discount field to the cart."
PROMPT = f"{GOAL} The deploy token is {SECRET}"
COMMAND = "python3 -B cart.py"
NEXT_STEP = "validate negative discounts"
REPORT = f"The cart now takes a discount. Next step: {NEXT_STEP}."
ENTRY_KINDS = ["prompt", "file", "command", "reply"]


def script_the_work(model, project):
    write = call("Write", file_path=str(project / "cart.py"), content="DISCOUNT = 0\n")
    model.will(write, call("Bash", command=COMMAND), say(REPORT))


def exchange(terminal, model, prompt, reply):
    model.will(say(reply))
    terminal.submit(prompt)
    terminal.wait_for(reply)


def kinds(turn):
    return [entry.kind for entry in turn.entries if entry.kind != "title"]


def memories(request):
    """What each of Recall's fences in the request holds."""
    text = request.text.replace("&lt;", "<").replace("&gt;", ">")  # as a model reads what Gemini CLI has escaped
    return [rest.partition(f"</{TAG}>")[0] for rest in text.split(f"<{TAG}>")[1:]]


def assert_remembers_the_work(request, fences=1):
    found = memories(request)
    assert len(found) == fences
    for fact in (GOAL, "cart.py", NEXT_STEP):
        assert fact in found[0]
    assert SECRET not in request.text
