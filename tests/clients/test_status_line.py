import json

import pytest

from tests.support.model import call, say

# As the manual gives it, but for the sandbox's RECALL_HOME in place of ~/.local/share/recall.
STATUS_LINE = {"type": "command", "command": "python3 ~/recall/launch.py status"}


@pytest.mark.client
def test_the_status_line_follows_the_session_wherever_the_agent_goes(sandbox, claude, model, plugin):
    claude.install(plugin)
    settings = claude.home / ".claude" / "settings.json"
    settings.write_text(json.dumps({**json.loads(settings.read_text()), "statusLine": STATUS_LINE}))
    nested = sandbox.at("shop/library").init_git()
    nested.configure(capture_history=False)
    model.will(say("The cart is mended."), call("Bash", command="cd library"), say("In the library now."))

    with claude.open() as terminal:
        terminal.wait_for("shop")
        terminal.submit("Mend the cart")
        terminal.wait_for("The cart is mended.")
        terminal.submit("Look at the library")
        terminal.wait_for("In the library now.")
        terminal.wait_for("Recall: recording · 2 turns")
