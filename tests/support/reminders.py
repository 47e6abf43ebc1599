"""Two notes that a session is not given at its start: one for a prompt to bring, and one for an edit."""

from recall.notes import editing
from recall.store.opening import open_project
from tests.support import shop

PROMPT = "Why do the Stripe refund webhooks time out before they are acknowledged?"
ON_PROMPT = "Refund webhooks from Stripe must be acknowledged before they are processed."
FILE = "ledger.py"
ON_EDIT = "Amounts in the ledger are integers, never floats."


def keep_notes(repo, folder=""):
    """`folder` is where FILE will be, from the top of the project."""
    project = open_project(str(repo.project))
    editing.remember(project, ON_PROMPT, type="fact")
    editing.remember(project, ON_EDIT, paths=[f"{folder}{FILE}"])
    for liking in "tabs brevity metres diagrams semicolons lowercase tables rebasing".split():  # these fill the start
        editing.remember(project, f"Prefer {liking}.", type="preference")


def assert_each_came_once_and_in_time(requests):
    """The requests are those after the prompt, after a search for "discount", and after the edit."""
    briefing, on_prompt, found, on_edit = shop.memories(requests[2])
    assert (shop.NEXT_STEP in briefing, ON_PROMPT in briefing, ON_EDIT in briefing) == (True, False, False)
    assert shop.memories(requests[0]) == [briefing, on_prompt]
    assert ON_PROMPT in on_prompt
    assert "discount" in found
    assert ON_EDIT in on_edit
