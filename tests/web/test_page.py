import pytest

from tests.support.web import Served, suggest

pytestmark = pytest.mark.browser

MARKUP = '<img src=x onerror="alert(1)"><script>alert(2)</script> [click](javascript:alert(3)) javascript:alert(4)'
VIEWS = ["Now", "Sessions", "Search", "Notes", "Map", "Activity"]


def visit(tab, name):
    tab.page.get_by_role("navigation", name="Sections").get_by_role("link", name=name).click()
    tab.expect(tab.page.get_by_role("heading", level=1)).to_have_text(name)


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (360, "dark")])
def test_every_view_is_accessible_and_fits_the_screen(example, tab, width, scheme):
    def check(drawn):
        page.locator(drawn).first.wait_for()
        assert tab.serious_findings() == []
        assert page.evaluate("document.documentElement.scrollWidth") == width

    tab.page.set_viewport_size({"width": width, "height": 800})
    tab.page.emulate_media(color_scheme=scheme)
    page = tab.open()
    check(".sheet")
    page.locator(".line", has_text="Two coffees").click()
    check(".line:focus .tools")
    tab.press("Enter")
    check(".turn")
    visit(tab, "Search")
    page.keyboard.type("import")
    check("mark")
    for name, drawn in {"Sessions": ".row", "Map": "text.placed", "Activity": ".bars", "Notes": ".card"}.items():
        visit(tab, name)
        check(drawn)
    tab.press("i")
    check("[data-key=a]")
    tab.press("e")
    check("dialog")


def test_the_policy_stops_markup_and_the_checks_notice_faults(tab):
    page = tab.open()
    with pytest.raises(Exception, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>markup</b>'")
    page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    assert tab.serious_findings() == ["button-name: <button></button>"]
    assert "TrustedHTML" in tab.errors.pop()


def test_an_empty_project_says_what_to_do_in_every_view(tab):
    page = tab.open()
    for name in VIEWS:
        visit(tab, name)
        tab.expect(page.locator(".state:not(.failed) p")).to_be_visible()
    assert tab.serious_findings() == []


def test_the_token_leaves_the_address_and_a_wrong_one_is_explained(tab):
    page = tab.open("/notes")
    assert page.url == f"{tab.api.origin}/notes"
    page.reload()
    tab.expect(page.get_by_text("No notes yet")).to_be_visible()
    tab.expected_statuses = [401]
    tab.open(token="stale")
    tab.expect(page.get_by_role("alert")).to_contain_text("Open the address that recall serve printed")


def test_a_view_shows_that_it_is_loading_and_recovers_from_a_failure(example, tab):
    page, held = tab.open("/notes"), []
    page.route("**/api/now", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/now"):
        tab.press("1")
    tab.expect(page.locator(".loading")).to_be_visible()
    tab.expected_statuses = [503]
    held[0].fulfill(status=503, json={"error": "The store is busy", "remedy": "Try again."})
    tab.expect(page.get_by_role("alert")).to_contain_text("The store is busy")
    page.get_by_role("button", name="Try again").click()
    tab.expect(page.locator(".sheet")).to_contain_text("Next steps")


def test_markup_in_turns_and_notes_stays_text_in_every_view(sandbox, tab):
    session = sandbox.session(branch=MARKUP).prompt(MARKUP).edit("<img src=x>.py").bash(MARKUP, MARKUP, is_error=True)
    sandbox.stop(session.reply(f"{MARKUP}\n\n| a |\n|---|\n| {MARKUP} |\n\n- **{MARKUP}** [[{MARKUP[:20]}]]"))
    sandbox.cli("remember", MARKUP, "--pin")
    suggest(sandbox, f"Never {MARKUP}")
    params = {"/session": {"id": session.session}, "/search": {"q": "onerror"}}
    for path in ("/", "/sessions", "/session", "/search", "/notes", "/inbox", "/map"):
        view = tab.open(path, **params.get(path, {})).locator("#view")
        tab.expect(view).to_contain_text("<img src=x onerror=")
        assert view.locator("img, script, [onerror], a:not([href^='/'])").count() == 0


@pytest.mark.parametrize("is_served", [True, False])
def test_a_project_that_was_moved_says_so_and_the_others_still_open(repo, tab, is_served):
    inner = repo.at("garden") if is_served else repo.at(repo.project / "vendor").init_git()
    for box in (repo, inner):
        box.cli("remember", f"This is the {box.project.name}.")
    gone, left = (repo, inner) if is_served else (inner, repo)
    gone.project.rename(repo.home / "moved")
    tab.expected_statuses = [410]
    page = tab.open("/notes", project="" if is_served else gone.project)
    tab.expect(page.get_by_role("alert")).to_contain_text(f"folder is missing: {gone.project}")
    tab.expect(page.locator(".recording")).to_have_text("Folder missing")
    tab.api.call("POST", "notes", {"text": "Use pnpm."}, project=gone.project, status=410)
    assert not gone.project.exists()
    page.get_by_label("Project").select_option(str(left.project))
    tab.expect(page.get_by_role("article")).to_contain_text(f"This is the {left.project.name}.")


def test_paths_and_patterns_keep_their_characters_in_every_view(sandbox, tab):
    typed = r"Lint src/**/*.ts and lib/**/*.js in C:\Users\me\_work\_old, if [[ -f x ]] and 2**3 < 2**4"
    session = sandbox.stop(sandbox.session().prompt(f"{typed}\n\n# *all* `of` it").edit("a.ts").reply(typed))
    sandbox.cli("remember", typed)
    page = tab.open("/session", id=session.session)
    assert page.locator(".typed").text_content() == f"{typed}\n\n# *all* `of` it"
    assert page.locator(".reply .prose").text_content() == typed
    tab.expect(tab.open("/notes").locator(".prose")).to_have_text(typed)
    tab.expect(tab.open().locator(".line", has_text=typed)).to_have_count(4)  # the note, the goal, and both speakers


def test_the_switcher_finds_a_moved_project_and_waits_for_enter(sandbox, tab):
    sandbox.cli("remember", "This is the shop.")
    sandbox.at("garden").cli("remember", "This is the garden.")
    page = tab.open("/notes")
    sandbox.at("garden").project.rename(sandbox.project.with_name("yard"))
    with Served(sandbox.at("yard")):
        tab.come_back()
    switcher = page.get_by_label("Project")
    tab.expect(switcher.locator("option")).to_have_text(["shop", "yard"])
    switcher.press("ArrowDown")
    assert "yard" in switcher.input_value() and "project=" not in page.url
    switcher.press("Enter")
    tab.expect(page.get_by_role("article")).to_contain_text("This is the garden.")
