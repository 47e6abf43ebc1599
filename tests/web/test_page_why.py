import pytest

from tests.support.story import retries

pytestmark = pytest.mark.browser


def test_a_changed_file_leads_to_its_reasons_and_those_to_their_turn(repo, tab):
    story = retries(repo).ask("Show <img src=x onerror=alert(1)> as the status of an upload")
    story.write("upload.py", "STATUS = 1").say("The `STATUS` is shown.").end()
    page = tab.open("/session", id=story.session)
    page.get_by_role("link", name="upload.py").first.click()
    rows = page.locator("a.row")
    tab.expect(rows.get_by_role("heading")).to_have_text(["Not committed", "Retry failed uploads with backoff"])
    tab.expect(rows.first).to_contain_text("Show <img src=x onerror=alert(1)>")
    tab.expect(rows.last).to_contain_text("The provider bans an address")
    assert tab.serious_findings() == []
    tab.expected_statuses.append(400)
    for target, shown in {
        "README.md": "Nothing was recorded",
        "upload.py:9": "has 3 lines",
        "upload.py:1": "Retry",
    }.items():
        page.get_by_label("File, line or commit").fill(target)
        tab.press("Enter")
        tab.expect(page.get_by_role("heading", level=2)).to_contain_text([shown])
    rows.click()
    tab.expect(page.locator(".turn.focused")).to_contain_text("Make uploads survive")


@pytest.mark.parametrize("target", ["", " "])
def test_with_no_target_it_asks_for_one(repo, tab, target):
    page = tab.open("/why", target=target)
    tab.expect(page.get_by_role("heading", level=2)).to_have_text("Name a file, a line or a commit")
    tab.expect(page.get_by_label("File, line or commit")).to_be_focused()
    tab.expect(page.get_by_role("link", name="Sessions that changed it")).to_have_count(0)
