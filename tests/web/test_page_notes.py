import re

import pytest

from tests.support.shop import SECRET
from tests.support.web import Served, note_texts, suggest

pytestmark = pytest.mark.browser


def test_notes_are_made_pinned_and_resolved_by_keyboard(sandbox, tab):
    page = tab.open("/notes")
    tab.press("n")
    page.keyboard.type("Use pnpm, not npm.")
    tab.press("Control+Enter")
    card = page.get_by_role("article")
    tab.expect(card).to_be_focused()
    tab.press("p")
    tab.expect(card).to_contain_text("Pinned")
    assert "Use pnpm, not npm." in sandbox.injected()
    tab.press("r")
    tab.expect(card).to_have_count(0)
    assert note_texts(tab.api, show="closed") == ["Use pnpm, not npm."]


def test_the_inbox_is_worked_through_by_keyboard(sandbox, tab):
    suggest(sandbox, "Always squash merges.", "Never deploy on Fridays.", "Prefer tabs.")
    page = tab.open("/inbox")
    for key, following in (("a", "Never deploy"), ("d", "Prefer tabs")):
        tab.press(key)
        tab.expect(page.get_by_role("article", name=following)).to_be_focused()
    tab.press("e")
    page.keyboard.type(" In Makefiles only.")
    tab.press("Control+Enter")
    tab.expect(page.get_by_text("The inbox is clear")).to_be_visible()
    assert sorted(note_texts(tab.api)) == ["Always squash merges.", "Prefer tabs. In Makefiles only."]


def test_the_inbox_shows_tags_and_paths_and_follows_the_terminal(sandbox, tab):
    texts = "Always squash merges.", "Never deploy on Fridays.", "Prefer tabs."
    first, second, _ = suggest(sandbox, *texts, tags=("habits",), paths=("deploy/**",))
    page = tab.open("/inbox")
    tab.expect(page.get_by_role("article").first).to_contain_text(re.compile(r"#habits.*deploy/\*\*"))
    sandbox.cli("review", "--dismiss", first.id)
    tab.expected_statuses = [404]
    tab.press("a")
    tab.expect(page.get_by_role("article")).to_have_count(2)
    sandbox.cli("review", "--dismiss", second.id)
    tab.come_back()
    tab.expect(page.get_by_role("article")).to_have_count(1)
    assert suggest(sandbox, "Please always squash merges", "Prefer tabs, please!") == note_texts(tab.api) == []
    assert suggest(sandbox, "Please never squash merges")


def editing(box, tab, text):
    """The editor, open on a note that was written by hand, and that note's file."""
    path = box.store / "notes" / "by-hand.md"
    box.cli("remember", "Use pnpm.")
    path.write_text(text)
    tab.open("/notes").get_by_role("article", name=text.rpartition("---\n")[2][:5]).focus()
    tab.press("e")
    return tab.page.get_by_role("textbox", name="Text"), path


def test_an_edit_leaves_secrets_and_private_passages_in_the_file(sandbox, tab):
    written = f"Deploy with {SECRET}. <private>Ask the night shift.</private>"
    text, path = editing(sandbox, tab, written)
    assert SECRET not in text.input_value()
    text.press_sequentially(" Only from main.")
    tab.press("Control+Enter")
    tab.expect(tab.page.locator(".card", has_text="Deploy")).to_contain_text("[private] Only from main.")
    assert f"{written} Only from main." in path.read_text()


def test_overwriting_a_change_on_disk_is_a_choice_of_its_own(sandbox, tab):
    text, path = editing(sandbox, tab, "---\ntags: [money]\n---\nAmounts are cents.\nNo floats.\n")
    text.fill("Amounts are pence.\nNo floats.")
    path.write_text(edited := path.read_text().replace("[money]", "[money, rates]") + "Rates may be decimals.\n")
    tab.expected_statuses, page = [409], tab.page
    for _ in range(2):
        with page.expect_response(lambda response: response.request.method == "PATCH"):
            tab.press("Control+Enter")
        tab.expect(page.locator("form[aria-busy]")).to_have_count(0)
    assert page.locator("del").all_text_contents() == ["Amounts are cents.", "Rates may be decimals."]
    assert page.locator("ins").all_text_contents() == ["Amounts are pence."]
    assert (path.read_text(), tab.serious_findings()) == (edited, [])
    text.fill("Amounts are pence.")
    assert page.locator("del").all_text_contents() == ["Amounts are cents.", "No floats.", "Rates may be decimals."]
    text.fill("Amounts are cents.\nNo floats.\nRates may be decimals.")
    tab.expect(page.get_by_role("button", name="Save as a new note")).to_have_count(0)  # it would be this note
    text.fill("Amounts are pence.\nRates may be decimals.")
    page.get_by_label("Files").fill("src/*.{ts,tsx}, docs")
    staying = page.locator(".difference > :not(del)").all_text_contents()
    page.get_by_role("button", name="Overwrite it").click()
    tab.expect(page.get_by_role("article", name="Amounts are pence.")).to_contain_text("#rates")
    note = tab.api.get("notes/by-hand")["note"]
    assert staying == [*note["text"].split("\n"), "", "fact · active · #money · #rates · src/*.{ts,tsx} · docs"]
    assert note["paths"] == ["src/*.{ts,tsx}", "docs"]


def test_typed_text_outlasts_escape_back_and_a_renamed_file(sandbox, tab):
    page = tab.open("/activity")
    text, path = editing(sandbox, tab, "Amounts are cents.")
    tab.press("Escape", "1")
    tab.expect(page.get_by_role("heading", level=1)).to_have_text("Now")
    tab.press("4")
    page.get_by_role("article", name="Amounts").get_by_role("button", name="Edit").click()
    text.fill("Amounts are pence.")
    tab.press("Escape", "Escape", "Escape")
    tab.expect(page.get_by_text("Discard what you typed?")).to_be_visible()
    tab.press("Enter")
    page.go_back()
    tab.expect(page.locator("h1")).to_have_text("Now")
    with page.expect_event("dialog"):
        page.evaluate("setTimeout(() => location.reload())")
    assert tab.errors.pop() == "a script opened beforeunload"
    renamed = path.rename(path.with_name("amounts.md"))
    tab.press("Control+Enter")
    tab.expect(page.get_by_role("dialog")).to_have_count(0)
    assert "Amounts are pence." in renamed.read_text()


def test_an_edit_of_a_note_now_in_a_merge_conflict_becomes_a_new_note(sandbox, tab):
    text, path = editing(sandbox, tab, "Amounts are cents.")
    text.fill("Amounts are pence.")
    path.write_text(conflict := "<<<<<<< ours\nCents.\n=======\nEuros.\n>>>>>>> theirs\n")
    tab.expected_statuses = [404]
    tab.press("Control+Enter")
    tab.expect(tab.page.locator(".conflict")).to_contain_text("merge conflict")
    tab.page.get_by_role("button", name="Save as a new note").click()
    tab.expect(tab.page.get_by_role("article", name="Amounts are pence.")).to_be_visible()
    assert path.read_text() == conflict


def test_a_double_click_decides_one_item_which_is_undone(sandbox, tab):
    def decide_and_undo(button):
        before = cards.all_text_contents()
        box = cards.first.get_by_role("button", name=button).bounding_box()
        page.mouse.click(box["x"] + 9, box["y"] + 9)
        tab.expect(cards).to_have_count(1)
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        page.get_by_role("button", name="Undo").click()
        tab.expect(page.locator("#toast")).to_have_text("Undone")
        tab.expect(cards).to_have_text(before)

    suggest(sandbox, "Always squash merges.", "Never deploy on Fridays.")
    page = tab.open("/inbox")
    cards = page.get_by_role("article")
    decide_and_undo("Dismiss")
    decide_and_undo("Accept")
    assert note_texts(tab.api) == []
    page.get_by_role("button", name="Dismiss").first.click()
    tab.expect(cards).to_have_count(1)
    sandbox.cli("forget", "--matching", "squash merges", "--yes")
    assert sandbox.files_holding("squash merges") == []
    for text in ("Use pnpm.", "Use `uv`."):
        sandbox.cli("remember", text)
    tab.open("/notes")
    decide_and_undo("Resolve")
    cards.first.press("Enter")
    tab.expect(page.get_by_text("Kept in")).to_be_visible()


def test_a_note_is_never_forgotten_unseen(repo, tab):
    repo.cli("remember", "Amounts are cents.")
    (path,) = (repo.store / "notes").glob("*.md")
    page = tab.open("/notes")
    tab.press("j", "x")
    dialog = page.get_by_role("dialog")
    tab.expect(dialog).to_contain_text("cents")
    path.write_text(in_editor := path.read_text() + "Rates are decimals.\n")
    tab.expected_statuses = [409]
    dialog.get_by_role("button", name="Forget").click()
    tab.expect(dialog).to_contain_text(re.compile("changed meanwhile.*Rates are decimals", re.S))
    assert path.exists()
    dialog.get_by_role("button", name="Forget").click()
    tab.expect(page.get_by_text("No notes yet")).to_be_visible()
    path.write_text(in_editor)
    assert note_texts(tab.api) == []
    path.write_text(in_editor.replace("cents", "pence"))
    tab.come_back()
    tab.expect(page.get_by_role("article")).to_contain_text("Amounts are pence.")
    assert "Amounts are pence." in path.read_text()


def test_a_turn_whose_words_are_a_note_already_becomes_its_source(sandbox, tab):
    session = sandbox.stop(sandbox.session().turn("Which installer?", "Use `uv` for every install."))
    sandbox.cli("remember", "Use `uv` for every install.")
    page = tab.open("/session", id=session.session)
    tab.press("j", "n", "Control+Enter")
    tab.expect(page.locator("#toast")).to_contain_text("already a note")
    tab.open("/notes").get_by_role("link", name="Source").click()
    tab.expect(page.locator(".focused")).to_contain_text("Which installer?")
    tab.press("n")
    page.keyboard.type(" Always.")
    tab.press("Control+Enter")
    tab.expect(page.locator("#toast code")).to_have_text("uv")


def test_an_open_editor_saves_after_the_server_is_restarted(sandbox, tab):
    page = tab.page.context.new_page()
    garden = sandbox.at("garden")
    with Served(garden) as first:
        page.goto(first.address.replace("/?", "/notes?"))
        page.get_by_role("button", name="New note").click()
        page.keyboard.type("Water at dawn.")
    page.keyboard.press("Control+Enter")
    tab.expect(page.locator(".problem code")).to_have_text("recall serve")
    with Served(garden) as second:
        page.context.new_page().goto(second.address)
        page.get_by_role("button", name="Save").click()
        tab.expect(page.get_by_role("article")).to_contain_text("Water at dawn.")
