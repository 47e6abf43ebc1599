import re

import pytest

from tests.support.tab import Tab
from tests.support.web import become

pytestmark = pytest.mark.browser


def test_search_follows_the_typing_and_keeps_its_filters_in_the_address(example, tab):
    garden = example.at("garden")
    garden.cli("remember", "🍅🍅 Tomatoes cost ten cents.")
    page = tab.open()
    tab.press("/")
    page.get_by_role("searchbox", name="Search").press_sequentially("cents")
    tab.expect(page.locator(".row").first).to_contain_text("integer cents")
    page.get_by_label("Where").select_option("All projects")
    tab.expect(page).to_have_url(re.compile(r"q=cents&all=1"))
    page.reload()
    found = page.locator(".row", has_text="Tomatoes")
    tab.expect(found.locator("mark")).to_have_text("cents")
    found.click()
    tab.expect(page.get_by_label("Project")).to_have_value(str(garden.project))
    tab.expect(page.get_by_role("article")).to_contain_text("Tomatoes")
    page.get_by_label("Project").select_option("shop")
    tab.expect(page.get_by_role("article")).to_have_count(4)


def test_long_lists_and_sessions_come_a_page_at_a_time(sandbox, tab):
    long = sandbox.session(start="2026-01-01T09:00")
    for number in range(25):
        long.turn(f"Step {number} of the long job")
    short = [sandbox.session(start=f"2026-02-01T10:{minute:02}").turn(f"Fix bug {minute}") for minute in range(35)]
    sandbox.cli("import", *(each.path for each in [long, *short]))
    page = tab.open("/sessions")
    tab.expect(page.locator(".row")).to_have_count(30)
    page.get_by_role("button", name="Show more").click()
    page.locator(".row").nth(35).click()
    page.get_by_role("link", name="5 later turns").click()
    tab.expect(page.get_by_role("article")).to_have_count(5)
    page.evaluate("history.go(-2)")
    tab.expect(page.locator(".row").nth(35)).to_be_in_viewport()


def test_a_reply_is_rendered_from_its_markdown(sandbox, tab):
    reply = (
        "## Result\nSee [the guide](https://example.com/a), **now**, *please*, in `a_b_c` and x_y_z.\n\n"
        "It is in [cart.py](/shop/cart.py:12), and not in rows[i](a.b).\n\n"
        "3. First\n   - inner\n4. Second\n\n```py\nif a < b:\n    **c**\n```\n\n"
        "> Quoted\n\n| A | B |\n|---|---|\n| 1 | 2 |"
    )
    session = sandbox.stop(sandbox.session().turn("Report", reply))
    shown = tab.open("/session", id=session.session).locator(".reply")
    expected = {
        ".heading": ["Result"],
        "a[href='https://example.com/a']": ["https://example.com/a"],
        ".reference": ["cart.py"],
        "strong": ["now"],
        "em": ["please"],
        "p > code": ["a_b_c"],
        "ol[start='3'] > li > p": ["First", "Second"],
        "ol ul li": ["inner"],
        "pre": ["if a < b:\n    **c**"],
        "blockquote": ["Quoted"],
        "th, td": ["A", "B", "1", "2"],
    }
    assert {selector: shown.locator(selector).all_text_contents() for selector in expected} == expected


def test_a_session_shows_its_title_its_deeds_and_what_was_undone(sandbox, tab):
    session = sandbox.session().turn("Speed it up").turn("Use Redis").rewind().prompt("Use a cache")
    session.bash("git commit -q --amend --no-edit && git push -q origin vat").tool("Agent", {}, "Malta is missing.")
    sandbox.stop(session.write({"type": "custom-title", "customTitle": "pelican-release"}))
    page = tab.open("/search", q="redis")
    page.locator(".row", has_text="Undone").click()
    tab.expect(page.get_by_role("heading", level=1)).to_have_text("pelican-release")
    tab.expect(page.locator(".turn", has_text="Undone")).to_contain_text("Use Redis")
    for shown in ("A commit", "Pushed vat", "Subagent's report"):
        tab.expect(page.locator(".turn").last).to_contain_text(shown)
    assert tab.serious_findings() == []


def test_sessions_show_their_author_outcome_and_undone_turns(repo, tab):
    become(repo, "First Tester")
    session = repo.session().turn("Cache the price list").turn("Use Redis").rewind().prompt("Use a dictionary")
    repo.stop(session.edit("a.py").bash("git commit -m 'Cache prices'", "[main 1a2b3c4] Cache prices").reply("Done."))
    become(repo, "Second Tester")
    page = tab.open("/sessions")
    expected = re.compile("Cache the price list.*Committed “Cache prices”.*First Tester.*3 turns.*1 undone")
    tab.expect(page.locator(".row")).to_contain_text(expected)
    page.locator(".row").click()
    tab.expect(page.locator(".session-head")).to_contain_text(expected)
    tab.expect(page.locator(".said").first).to_contain_text("First Tester:")
    tab.expect(tab.open("/search", q="price").locator(".row")).to_contain_text("First Tester")


def test_sessions_are_filtered_as_search_is(sandbox, tab):
    made = {"fix/vat-rates": ("03-31T20", "src/x/a.py"), "fix": ("04-01T20", "api_client.py")}
    made["main"] = ("02-27T09", "README.md")
    for branch, (time, path) in made.items():
        session = sandbox.session(branch=branch, start=f"2026-{time}:00")
        sandbox.stop(session.prompt(f"Rework the file {path}").edit(path).reply("Done."))
    for view in ("/sessions", "/search"):
        for params in ({"file": "./src/x/"}, {"file": sandbox.project / "src/x/a.py"}, {"branch": "vat"}):
            tab.expect(tab.open(view, **params).locator(".row")).to_have_text([re.compile("fix/vat-rates")])
    page = tab.open("/sessions")
    typed = {"client": "api_client", "readme.md ": "README", "Main ": "README"}
    for label, (words, found) in zip(("Changed file", "Changed file", "Branch"), typed.items()):
        page.get_by_label(label).fill(words)
        tab.expect(page.locator(".row")).to_have_text([re.compile(found)])
        page.get_by_label(label).fill("")
        tab.expect(page.locator(".row")).to_have_count(3)
    page = tab.open("/sessions", branch="fix")
    tab.expect(page.locator(".row")).to_have_text([re.compile("api_client")])
    page.get_by_label("Branch").fill("")
    page.get_by_label("When").select_option("Between dates…")
    page.get_by_label("From").fill("2026-03-01")
    page.get_by_label("Until").fill("2026-03-31")
    tab.expect(page).to_have_url(re.compile("until=2026-03-31"))
    page.reload()
    tab.expect(page.locator(".row")).to_have_text([re.compile("fix/vat-rates")])
    assert tab.serious_findings() == []
    page.get_by_label("When").select_option("Any time")
    tab.expect(page.locator(".row")).to_have_count(3)
    sandbox.stop(sandbox.session().turn("Mend the gate"))
    tab.come_back()
    tab.expect(page.locator(".row")).to_have_count(4)
    with page.context.browser.new_context(locale="en-GB", timezone_id="Pacific/Auckland") as far_away:
        page = Tab(far_away.new_page(), tab.api).open("/sessions", since="2026-04-02", until="2026-04-02")
        tab.expect(page.locator(".day")).to_have_text([re.compile("^2 Apr.*api_client")])


def test_the_place_and_the_filters_outlast_reload_back_and_forward(sandbox, tab):
    def is_at(place, drawn):
        page.locator(drawn).last.wait_for()
        assert page.evaluate("scrollY") == place > 0

    long = sandbox.session(start="2026-01-01T09:00")
    for number in range(8):
        long.turn(f"Step {number} of the long job" + "\nand more" * 40)
    short = [sandbox.session(start=f"2026-02-01T10:{minute:02}").turn(f"Fix bug {minute}") for minute in range(35)]
    sandbox.cli("import", *(each.path for each in [long, *short]))
    page = tab.open("/sessions", branch="main")
    page.get_by_role("button", name="Show more").click()
    page.locator(".row").nth(35).scroll_into_view_if_needed()
    in_list = page.evaluate("scrollY")
    page.locator(".row").nth(35).click()
    page.get_by_role("button", name="Show all").nth(6).click()
    page.locator(".turn").last.scroll_into_view_if_needed()
    in_session = page.evaluate("scrollY")
    page.reload()
    is_at(in_session, "[aria-expanded=true]")
    page.go_back()
    is_at(in_list, ".row")
    page.go_forward()
    is_at(in_session, "[aria-expanded=true]")
    page.locator(".back").click()
    is_at(in_list, ".row")
    tab.expect(page.get_by_label("Branch")).to_have_value("main")


def test_a_search_result_opens_on_its_match_unfolded_and_marked(sandbox, tab):
    session = sandbox.session().prompt("Read this walrus log.\n" + "All is well here.\n" * 120 + "The walrus ate kelp.")
    for command in [*(f"make part{number}" for number in range(60)), "make narwhal"]:
        session.bash(command)
    sandbox.stop(session.reply("Fine."))
    sandbox.stop(sandbox.session().turn("このプロジェクトの認証プロバイダーは [設定](docs/auth.md) にある"))
    found = tab.open("/search", q="プロバイダー").locator(".passage")
    tab.expect(found.locator("mark")).to_have_text(["プロバイダー"])
    tab.expect(found).to_contain_text("は 設定 にある")
    for query, word in {"walruses kelp": "kelp", "narwhal": "narwhal"}.items():
        tab.open("/search", q=query).locator(".row").click()
        tab.expect(tab.page.locator(".turn mark").last).to_have_text(word)
        tab.expect(tab.page.locator(".turn mark").last).to_be_in_viewport()


def test_a_note_for_all_projects_leads_to_its_source_and_forgetting_that_says_who_loses_it(sandbox, tab):
    garden = sandbox.at("garden")
    garden.stop(garden.session().turn("Always water the tomatoes at dawn"))
    note = {"text": "Water at dawn.", "is_global": True, "sources": [garden.turns()[0].id]}
    tab.api.call("POST", "notes", note, project=garden.project)
    page = tab.open("/notes")
    page.get_by_role("link", name="Source").click()
    tab.expect(page.locator(".focused")).to_contain_text("water the tomatoes")
    tab.expect(page.get_by_label("Project")).to_have_value(str(garden.project))
    page.get_by_role("button", name="Forget session").click()
    tab.expect(page.get_by_role("dialog")).to_contain_text(re.compile("tomatoes.*Water at dawn.*every project"))
    assert tab.serious_findings() == []
