import re
import shutil

import pytest

from tests.support.experience import learn_of_rtk
from tests.support.shop import SECRET
from tests.support.web import become, note_texts
from tests.support.work import FEATURE, OTHER, ago, backdate, feature, lead, other, work
from tests.support.written import HANDOFF, STATE, model_command

pytestmark = pytest.mark.browser


def test_an_extract_leads_to_a_turn_which_becomes_a_note_and_is_forgotten(example, tab):
    page = tab.open()
    page.get_by_role("button", name="Exact text").click()
    assert page.locator(".exact").text_content() == example.injected()
    page.get_by_role("button", name="Formatted").click()
    line(tab, "Handle card payments").hover()
    line(tab, "Handle card payments").get_by_role("link").click()
    tab.expect(page.get_by_role("article", name="Turn 8")).to_be_focused()
    tab.press("n", "Control+Enter")
    tab.expect(page.locator("#toast")).to_have_text("Saved as a note")
    assert any(text.startswith("Overlapping statements now import") for text in note_texts(tab.api))
    tab.press("x")
    tab.expect(page.get_by_role("dialog")).to_contain_text("Overlapping statements now import")
    tab.expect(page.get_by_role("list", name="Turns")).to_contain_text("I have to stop here")
    page.get_by_role("dialog").get_by_role("button", name="Forget").click()
    tab.expect(page.get_by_role("article")).to_have_count(7)
    assert example.files_holding("Overlapping statements now import") == []


def line(tab, words):
    return tab.page.locator(".sheet .line", has_text=words)


def use(tab, row, tool):
    row.hover()
    row.get_by_role("button", name=tool).click()


def told(tab, words):
    tab.expect(tab.page.locator("#toast")).to_contain_text(words)


def given(box, tab):
    """What the hook gives a new session, which must be what the page shows."""
    tab.page.get_by_role("button", name="Exact text").click()
    shown = tab.page.locator(".exact").text_content()
    tab.page.get_by_role("button", name="Formatted").click()
    assert shown == box.injected()
    return shown


def test_a_session_that_was_killed_is_on_now_as_it_is_in_the_next_start(sandbox, tab):
    session = sandbox.stop(feature(sandbox.session()))
    session.prompt("Now quote the commas in the export").edit("quoting.py")
    tab.open()
    assert "quoting.py" in given(sandbox, tab)


def test_lines_are_marked_done_struck_and_kept_by_keyboard_with_undo(example, tab):
    page = tab.open()
    before = given(example, tab)
    line(tab, "Handle card payments").focus()
    tab.press("d")
    tab.expect(line(tab, "Describe migration 0007")).to_be_focused()
    tab.press("k", "s")
    told(tab, "Struck")
    assert re.findall("Handle card|tally duplicates|Describe migration", given(example, tab)) == ["Describe migration"]
    assert tab.serious_findings() == []
    tab.press("u")
    told(tab, "Undone")
    page.get_by_role("button", name="Put it back").click()
    tab.expect(line(tab, "Handle card payments")).to_be_visible()
    assert given(example, tab) == before

    line(tab, "Two coffees").focus()
    tab.press("n")
    told(tab, "Saved as a note")
    tab.expect(line(tab, "Two coffees").first).to_be_focused()
    (kept,) = (
        note for note in tab.api.get("notes")["notes"] if note["text"].startswith("What are our options? Two coffees")
    )
    assert kept["sources"] and kept["id"] in given(example, tab)
    tab.press("u")
    told(tab, "Undone")
    assert given(example, tab) == before
    line(tab, "Two coffees").focus()
    tab.press("Enter")
    tab.expect(page.locator(".focused")).to_contain_text("Two coffees")


def test_the_mouse_strikes_one_line_and_resolves_a_note(example, tab):
    page = tab.open()
    line(tab, "I have to stop here").hover()
    line(tab, "I have to stop here").get_by_role("button", name="Strike").dblclick(delay=300)
    use(tab, line(tab, "Never use a float"), "Resolve")
    told(tab, "Resolved")
    assert not re.search("stop here|What's left|Never use a float", given(example, tab))
    assert len(tab.api.get("now")["corrections"]) == 1
    tab.press("2")
    page.locator(".row").first.wait_for()
    tab.press("1")
    page.locator(".sheet").wait_for()
    page.get_by_role("button", name="Undo").click()
    tab.expect(line(tab, "Never use a float")).to_be_visible()


def test_a_thread_is_chosen_and_finished(repo, tab):
    backdate(repo)
    repo.stop(feature(repo.session(start=ago(days=2))))
    repo.stop(other(repo.session(start=ago(days=1))))
    page = tab.open()
    assert OTHER in lead(given(repo, tab))
    page.get_by_role("button", name=FEATURE).click()
    tab.expect(page.get_by_role("button", pressed=True, name=FEATURE)).to_contain_text("Your choice")
    assert FEATURE in lead(given(repo, tab)) and FEATURE in repo.context
    page.get_by_role("button", name="Let Recall choose").click()
    tab.expect(line(tab, "Retry bounced mail")).to_be_visible()
    use(tab, line(tab, OTHER).first, "Finish thread")
    tab.expect(page.locator(".thread")).to_have_count(1)
    assert OTHER not in given(repo, tab)


def test_a_thread_that_does_not_lead_is_finished_from_its_line_or_its_card(repo, tab):
    repo.stop(feature(repo.session(start=ago(days=2))))
    repo.stop(other(repo.session(start=ago(days=1))))
    page = tab.open()
    use(tab, line(tab, FEATURE), "Finish thread")
    told(tab, "Finished the thread")
    assert FEATURE not in given(repo, tab)
    tab.press("u")
    told(tab, "Undone")
    page.get_by_role("region", name="Open threads").get_by_role("button", name="Finish thread").last.press("Enter")
    told(tab, "Finished the thread")
    assert [thread["title"] for thread in tab.api.get("now")["threads"]] == [OTHER]


def test_a_note_kept_from_another_threads_line_is_forgotten_with_that_session(repo, tab):
    first = repo.stop(feature(repo.session(start=ago(days=2))))
    repo.stop(other(repo.session(start=ago(days=1))))
    tab.open()
    use(tab, line(tab, FEATURE), "Keep as note")
    told(tab, "Saved as a note")
    repo.cli("forget", first.session, "--yes")
    assert repo.files_holding("CSV export") == []


def test_a_key_acts_on_the_line_that_is_pointed_at_but_typing_goes_on(example, tab):
    page = tab.open()
    line(tab, "Handle card payments").click()
    line(tab, "Two coffees").hover()
    tab.press("s")
    told(tab, "Struck")
    assert ["Two coffees" in each["text"] for each in tab.api.get("now")["corrections"]] == [True]
    tab.press("m")
    line(tab, "Handle card payments").hover()
    page.keyboard.type("send")
    tab.expect(page.get_by_role("textbox")).to_have_value("send")
    page.get_by_role("button", name="Leave the message").press("Enter")
    tab.expect(page.get_by_role("button", name="Withdraw")).to_be_focused()


def test_a_teammates_thread_bears_their_name_and_leads_only_by_choice(repo, tab):
    become(repo, "First Tester")
    repo.stop(feature(repo.session()))
    become(repo, "Second Tester")
    page = tab.open()
    assert "Stream large exports" not in given(repo, tab)
    page.get_by_role("button", name="First Tester").click()
    told(tab, "The next session starts from this")
    assert "Stream large exports" in given(repo, tab)


def test_a_note_to_the_next_session_outlasts_other_views_and_is_withdrawn(example, tab):
    page = tab.open()
    tab.press("m")
    page.keyboard.type(f"Start with the tests.\nThe key is {SECRET}")
    tab.press("Escape", "2")
    page.locator(".row").first.wait_for()
    page.go_back()
    box = page.get_by_role("textbox", name="Message to the next session")
    box.press("Control+Enter")
    tab.expect(box).to_have_value(re.compile(r"Start with the tests\.\nThe key is \[redacted"))
    assert "> Start with the tests." in given(example, tab)
    assert example.files_holding(SECRET) == []
    page.get_by_role("button", name="Withdraw").click()
    tab.expect(box).to_have_value("")
    assert "Start with the tests." not in given(example, tab) + example.context
    tab.press("u")
    tab.expect(line(tab, "Start with the tests.")).to_be_visible()


def test_commands_and_pitfalls_are_struck(sandbox, tab):
    learn_of_rtk(sandbox)
    page = tab.open()
    assert "Pitfall" in given(sandbox, tab)
    tab.expect(page.locator(".now-after")).to_be_empty()  # what is on the sheet is not listed again
    for start in ("^Pitfall:", "^Test:"):
        use(tab, line(tab, re.compile(start)), "Strike")
        tab.expect(line(tab, re.compile(start))).to_have_count(0)
    assert "How this project is run" not in given(sandbox, tab)
    page.get_by_role("button", name="Put it back").first.click()
    told(tab, "Undone")
    sandbox.configure(hints=False)
    tab.come_back()
    use(tab, page.get_by_role("region", name="More commands").locator(".line"), "Strike")
    tab.expect(page.locator(".now-after")).to_be_empty()


def test_a_line_that_went_meanwhile_is_said_to_have_gone(example, tab):
    tab.open()
    example.cli("done", "card", "payments")
    tab.expected_statuses = [409]
    use(tab, line(tab, "Handle card payments"), "Strike")
    told(tab, "no longer has that line")
    tab.expect(line(tab, "Handle card payments")).to_have_count(0)


def test_now_counts_the_notes_that_it_leaves_out(sandbox, tab):
    for name in "Apples Bolts Cats Drums Eggs Ferns Gates Hats Inks Jars".split():
        tab.api.call("POST", "notes", {"text": f"{name} matter."})
    page = tab.open()
    tab.expect(page.locator(".sheet .footnote")).to_contain_text(re.compile("2 notes are left out.*Pin one"))
    assert given(sandbox, tab).count("matter.") == 8


def test_the_work_comes_first_and_the_tools_stay_with_their_line(example, tab):
    page = tab.open()
    for width in (1280, 1000):
        page.set_viewport_size({"width": width, "height": 800})
        for words in ("Importing two overlapping", "Last check", "Handle card payments"):
            tab.expect(line(tab, words).first).to_be_in_viewport(ratio=1)
        row = line(tab, "Describe migration 0007")
        row.scroll_into_view_if_needed()
        start, end = row.bounding_box(), row.get_by_role("button", name="Strike").bounding_box()
        for step in range(21):
            x, y = ((start[axis] + 4) * (1 - step / 20) + (end[axis] + 4) * step / 20 for axis in "xy")
            page.mouse.move(x, y)
            assert row.evaluate("(row) => row.matches(':hover:focus')")
        page.evaluate("scrollTo(0, 0)")
    asked = page.locator(".timeline .users", has_text="Two coffees")
    tab.expect(asked.locator(".speaker")).to_have_text("User:")
    tab.expect(asked.locator("+ .agents .speaker")).to_have_text("Agent:")
    tab.expect(page.locator(".timeline .deed").first).to_contain_text("Reverted")
    tab.expect(page.locator(".timeline .deed").last).to_contain_text("Committed")
    tab.expect(page.locator(".written, .by-model")).to_have_count(0)


def test_a_strike_takes_what_was_picked_and_forgotten_words_leave_the_page(sandbox, tab):
    session = sandbox.session()
    rules = "Run the migrations against Postgres 14. Run the migrations against Postgres 16."
    work(session, f"{FEATURE}. {rules}", "Shall I quote the commas?", "export.py")
    work(session, "yes", "The commas are quoted. Shall I add a header?", "export.py")
    steps = "".join(f"\n- Backfill the legacy {table} table" for table in ("invoices", "orders", "refunds"))
    sandbox.stop(work(session, "yes", f"It has a header.\n\nNext steps:{steps}", "export.py"))
    page = tab.open()
    use(tab, line(tab, "legacy orders"), "Strike")
    tab.expect(line(tab, "Backfill")).to_have_text([re.compile("invoices"), re.compile("refunds")])

    asked = page.locator(".users", has_text="Postgres")
    asked.evaluate("(row) => getSelection().collapse(row, 0) || find('Postgres 14')")
    use(tab, asked, "Strike")
    tab.expect(line(tab, "Postgres 14")).to_have_count(0)
    tab.expect(asked).to_contain_text(re.compile(f"{FEATURE}.*Postgres 16"))

    first, second, third = sandbox.turns()
    use(tab, page.locator(".users", has_text="yes").first, "Strike")
    tab.expect(page.locator(".users", has_text="yes")).to_have_count(1)
    assert [each["turn"] for each in tab.api.get("now")["lines"] if each["text"] == "- User: yes"] == [third.id]

    use(tab, page.locator(".goal"), "Finish thread")
    tab.expect(page.locator(".correction")).to_have_count(4)
    for turn in (first, second, third):
        sandbox.cli("forget", turn.id, "--yes")
    tab.come_back()
    tab.expect(page.locator("body")).not_to_contain_text(re.compile("Postgres|legacy|CSV"))
    assert sandbox.files_holding("Postgres") == sandbox.files_holding("CSV") == []


def test_a_line_leads_to_its_words_and_a_models_handoff_is_marked(sandbox, tab):
    log = "2026-08-03 09:14:07 INFO all is well\n" * 120
    session = sandbox.session().prompt(f"{FEATURE}.\n\n{log}\nKeep the id column, always.")
    session.edit("export.py").bash("git commit -m 'Export invoices'", "[main 1a2b3c4] Export invoices")
    sandbox.stop(session.reply("It **works** now.\n\nNext steps:\n- Stream [large](docs/size.md) exports"))
    quoted = {"Keep the": "Keep the id column, always", "Stream": "Stream large exports", "Committed": "1a2b3c4"}
    for words, marked in quoted.items():
        page = tab.open()
        line(tab, words).last.press("Enter")
        tab.expect(page.locator("mark").last).to_be_attached()
        assert marked in " ".join(page.locator("mark").all_text_contents())
        assert words not in page.url  # or the browser's history would keep them
        tab.expect(page.locator("mark").first).to_be_in_viewport()
        assert words != "Keep the" or page.locator(".folded").count() == 0

    model_command(sandbox, HANDOFF)
    sandbox.cli("handoff")
    sandbox.stop(session.turn("Now quote the commas in the export", "They are quoted."))
    page = tab.open()
    tab.expect(page.locator(".written")).to_contain_text(re.compile(f"Written by a model.*{STATE}"))
    tab.expect(page.locator(".goal .by-model")).to_be_in_viewport()
    tab.expect(page.locator(".timeline .users")).to_have_text([re.compile("quote the commas")])
    assert tab.serious_findings() == []
    line(tab, STATE).press("Enter")
    tab.expect(page.locator(".plan mark").first).to_contain_text(STATE)


def test_a_session_is_separated_from_its_thread_on_now_or_on_its_own_page(repo, tab):
    def threads():
        return sorted(thread["sessions"] for thread in tab.api.get("now")["threads"])

    def on_the_branch(name, days):
        return repo.session(name * 8, branch="export", start=ago(days=days))

    repo.git("checkout", "-qb", "export")
    repo.stop(feature(on_the_branch("a", 3)))
    repo.stop(other(on_the_branch("b", 2)))
    repo.stop(work(on_the_branch("c", 1), "Quote the commas in the export", "They are quoted.", "export.py"))
    a, b, c = (name * 8 for name in "abc")
    assert threads() == [[a, b, c]]
    page = tab.open()
    use(tab, page.locator(".member", has_text=OTHER), "Separate")
    tab.expect(page.locator(".member")).to_have_count(2)
    assert threads() == [[a, c], [b]] and OTHER not in lead(given(repo, tab))
    page.get_by_role("button", name="Put it back").click()
    tab.expect(page.locator(".member")).to_have_count(3)

    tab.open("/session", id=a).get_by_text("One of 3 sessions").click()
    use(tab, page.locator(".member", has_text=FEATURE), "Separate")
    told(tab, "a thread of its own")
    shutil.rmtree(repo.cache, ignore_errors=True)  # the page's refresh may be writing to it
    assert threads() == [[a], [b, c]]
