import pytest

from recall.base.turn import PROMPT, Entry, Turn, author_name
from recall.history.blocks import Block, read_block, write_block
from recall.store.authors import is_own, own_author, teammates
from recall.store.opening import locked, open_project


@pytest.fixture
def project(repo, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    opened = open_project(str(repo.project))
    with locked(opened):
        return opened


def become(box, name, address, *where):
    box.git("config", *where, "user.name", name)
    box.git("config", *where, "user.email", address)


def test_the_author_follows_whatever_git_goes_by(repo, project, monkeypatch):
    monkeypatch.setenv("EMAIL", "guess@example.com")
    assert own_author(project) == ""
    become(repo, "Alex Kim", "alex@home.example", "--global")
    assert own_author(project) == "Alex Kim <alex@home.example>"
    repo.git("config", "--global", f"includeIf.gitdir:{repo.project.as_posix()}/.path", "work.inc")
    assert own_author(project) == "Alex Kim <alex@home.example>"
    (repo.home / "work.inc").write_text("[user]\nemail = kim@work.example\n")
    assert own_author(project) == "Alex Kim <kim@work.example>"
    monkeypatch.setenv("GIT_AUTHOR_NAME", "Álex")
    assert own_author(project) == "Álex <kim@work.example>"
    assert own_author(open_project(str(repo.at("elsewhere").project))) == ""


def test_the_user_is_known_by_an_address_the_past_or_the_mailmap(repo, project):
    become(repo, "Alex Kim", "alex@home.example")
    own = ["", "alex <ALEX@home.example>"]
    others = {"alex  kim <kim@work.example>", "Alex <a@b.example>", "akim <k@old.example>", "--stdin", "<>", "> <"}
    assert teammates(project, [*own, *others]).keys() == others

    (repo.project / ".mailmap").write_text(
        "Alex Kim <alex@home.example> <k@old.example>\nAlex Kim <kim@work.example>\n"
    )
    assert is_own(project, "akim <k@old.example>")
    assert not is_own(project, "alex  kim <kim@work.example>")

    become(repo, "Alex", "new@home.example")
    assert is_own(project, "Alex Kim <alex@home.example>")
    assert not is_own(project, "Alex <a@b.example>")


@pytest.mark.parametrize("author", ["Zoë Ng <z@x.example>", "--> <!-- end 1 -->\n## x\x1b\ud800 <a@b>", "x" * 5000])
def test_an_author_comes_back_as_one_plain_line(author):
    turn = Turn("abc123", "s", "codex", "2026-08-03T09:14:07.250Z", "", (Entry(PROMPT, "Hi"),), author=author)
    read = read_block(write_block(Block(turn, total=1))).turn

    assert read.entries == turn.entries
    assert read.author[:3] == author[:3]
    assert read.author.isprintable()
    assert len(read.author) <= 200
    assert author_name(read.author)[:3] == author[:3]
