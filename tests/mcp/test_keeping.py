from recall.notes import editing
from recall.notes.loading import load_notes
from recall.store.opening import open_project
from tests.support.mcp_client import Server

DECISION = {"text": "Webhook retries stop after three tries.", "type": "decision"}


def notes(box):
    return {note.text: note for note in load_notes(open_project(str(box.project)))}


def test_a_note_is_marked_as_the_agents_and_found_until_it_is_resolved(repo):
    with Server(repo) as server:
        reply = server.call("remember", **DECISION, paths=str(repo.project / "src" / "hook.py"), tags=["billing"])
        (note,) = notes(repo).values()
        assert note.id in reply
        assert (note.author, note.type, note.paths, note.tags) == ("agent", "decision", ("src/hook.py",), ("billing",))
        assert f"id {note.id} · note" in server.call("search", query="retries")
        assert DECISION["text"] in server.call("read", id=note.id)
        assert "says this already" in server.call("remember", **DECISION)

        server.call("resolve", id=note.id)

        assert notes(repo)[note.text].status == "resolved"
        assert "resolved already" in server.call("resolve", id=note.id)
    assert repo.git("status", "--porcelain") == ""


def test_a_new_note_can_supersede_an_old_one(repo):
    with Server(repo) as server:
        server.call("remember", **DECISION)
        (old,) = notes(repo).values()
        server.call("remember", text="Never retry a webhook.", type="decision", supersedes=old.id)

    assert notes(repo)[old.text].status == "superseded"


def test_a_secret_in_a_note_is_not_stored(repo):
    token = "ghp_" + "aB3xZ9" * 6
    with Server(repo) as server:
        server.call("remember", text=f"The deploy job reads {token} from the vault.", type="lesson")

    assert len(notes(repo)) == 1
    assert repo.files_holding(token) == []


def test_nothing_is_kept_while_recording_is_paused_or_off(repo):
    blog = repo.at("blog")
    blog.stop(blog.session().turn("Start the blog"))
    note = editing.remember(open_project(str(repo.project)), "Use pnpm.").note

    with Server(repo) as server:
        repo.cli("pause")
        assert "paused" in server.call("remember", **DECISION, fails=True)
        assert "paused" in server.call("remember", **DECISION, project="blog", fails=True)
        assert "paused" in server.call("resolve", id=note.id, fails=True)
        assert note.id in server.call("search", query="pnpm")
        repo.cli("unpause")
        repo.configure(capture_history=False)
        assert "turned off" in server.call("remember", **DECISION, fails=True)

    assert (list(notes(repo).values()), notes(blog)) == ([note], {})


def test_only_the_user_retires_a_pinned_or_user_wide_note(repo):
    project = open_project(str(repo.project))
    editing.remember(project, "Never push to main.", pinned=True)
    editing.remember(project, "Answer in English.", is_global=True)
    before = notes(repo)

    with Server(repo) as server:
        for note in before.values():
            assert "only the user" in server.call("resolve", id=note.id, fails=True)
            assert "only the user" in server.call("remember", **DECISION, supersedes=note.id, fails=True)

    assert notes(repo) == before


def test_an_agent_that_repeats_a_pinned_note_does_not_change_it(repo):
    editing.remember(open_project(str(repo.project)), "Never push to main.", pinned=True)
    before = notes(repo)

    with Server(repo) as server:
        assert "already" in server.call("remember", text="Never push to main.", type="lesson", paths=["deploy"])

    assert notes(repo) == before
