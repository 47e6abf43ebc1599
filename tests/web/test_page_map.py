import re

import pytest

pytestmark = pytest.mark.browser

SIDES = [("left", "right"), ("top", "bottom")]


def test_the_map_leads_from_a_file_to_a_note_and_no_names_collide(example, tab):
    page = tab.open("/map")
    page.locator("text.placed").first.wait_for()
    boxes = page.locator("text.placed").evaluate_all("(all) => all.map((each) => each.getBoundingClientRect())")
    assert len(boxes) > 10
    for place, one in enumerate(boxes):
        for other in boxes[:place]:
            gaps = (a[start] - b[end] for a, b in ((one, other), (other, one)) for start, end in SIDES)
            assert max(gaps) > -5  # a label's box includes its halo
    node = page.locator(".node[data-kind=session]").first.bounding_box()
    page.mouse.click(node["x"] + node["width"] / 2, node["y"] + node["height"] / 2)
    tab.expect(page.get_by_role("link", name="Read the session")).to_be_visible()
    page.get_by_label("Find on the map").fill("tally/dialects")
    page.get_by_role("button", name="dialects.py").click()
    page.get_by_role("button", name="Each account").click()
    page.get_by_role("link", name="Open the note").click()
    tab.expect(page.get_by_role("article")).to_contain_text("decimal mark")


def test_the_finder_and_the_panel_cover_what_is_not_drawn(sandbox, tab):
    sessions = [sandbox.session().prompt(f"Rework the {part} of the shop") for part in ("till", "door", "roof", "sign")]
    for number, session in enumerate(sessions):
        for path in (*(f"common/{each}.py" for each in range(7)), "src/rare.py", f"lone/{number}.py"):
            session.edit(path)
    sandbox.cli("import", *(session.reply("Done.").path for session in sessions))
    for text, path in {"Apples": "src/rare.py", "Bolts": "**/*.py", "Cats": "*.py", "Drums": "src"}.items():
        tab.api.call("POST", "notes", {"text": f"{text} matter.", "paths": [path]})
    assert "lone/2.py" not in {node["id"] for node in tab.api.get("map")["nodes"]}
    page = tab.open("/map")
    for name, links in {"rare.py": 8, "lone/2.py": 3}.items():
        page.get_by_label("Find on the map").fill(name)
        page.locator(".map-entry").click()
        tab.expect(page.locator(".map-summary")).to_contain_text(f"{links} links")
        tab.expect(page.locator(".map-entry")).to_have_count(links)


def test_the_map_reads_a_notes_text_and_agrees_with_the_sessions_of_a_file(sandbox, tab):
    for path in ("README.md", "docs/README.md", "src/cart.py"):
        sandbox.stop(sandbox.session().prompt(f"Rework the file {path}").edit(path).reply("Done."))
    sandbox.cli("remember", "Totals are rounded last.\nAsk the walrus before you touch cart.py.")
    asked = []
    tab.page.on("request", lambda request: asked.append(request.url))
    page = tab.open("/map")
    page.locator("text.placed").first.wait_for()
    assert not any("all=1" in address for address in asked)  # which is slow in a large project
    page.get_by_label("Find on the map").fill("walrus ")
    tab.expect(page.locator("[aria-busy]")).to_have_count(0)
    page.locator(".map-entry").click()
    tab.expect(page.locator(".map-entry")).to_have_text([re.compile("cart.py")])
    tab.open("/map", node="file:README.md")
    tab.expect(page.locator(".map-entry")).to_have_text([re.compile("file README.md")])
    page.get_by_role("link", name="Why it is as it is").click()
    page.get_by_role("link", name="Sessions that changed it").click()
    tab.expect(page.locator(".row.timed")).to_have_text([re.compile("file README.md")])


@pytest.mark.parametrize("key", ["Enter", "ArrowDown"])
def test_the_finder_leads_to_its_matches_by_keyboard_and_names_have_no_backticks(sandbox, tab, key):
    for text in ("Run `make seed` first.", "Totals are rounded last."):
        tab.api.call("POST", "notes", {"text": text})
    page = tab.open("/map")
    page.get_by_label("Find on the map").fill("make seed")
    tab.expect(page.locator("[aria-busy]")).to_have_count(0)
    tab.press(key, "Enter")
    tab.expect(page.locator(".map-summary h2")).to_contain_text("Run make seed first")
    assert "`" not in page.locator(".map").text_content()
