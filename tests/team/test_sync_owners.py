"""What arrives by `recall sync` acts only on its author's memory, and only in the project that it belongs to."""

import json
import re

import pytest

from tests.support.team import notes, prompts, push, remember, sync, work


def sources(box):
    return [note["sources"] for note in json.loads(box.cli("notes", "--json"))["notes"]]


def cite(box, text, turn, *options):
    """A note as one that is kept from a turn on the page."""
    name = box.cli("remember", text, *options).split()[2]
    (path,) = (path for top in (box.store, box.user_folder) for path in top.glob(f"notes/{name}.md"))
    path.write_text(path.read_text().replace("\n---\n", f"\nsources: [{turn.id}]\n---\n"))


def test_a_teammate_forgets_my_turns_and_notes_only_in_their_clone(team):
    ann, bob, cy = boxes = [team.clone(name) for name in ("ann", "bob", "cy")]
    work(ann, "Feed the zebra")
    session = work(ann, "Paint the fence")
    remember(ann, "The zebra bites")
    work(bob, "Wash the zebra")
    sync(*boxes, ann)
    said = bob.cli("forget", "--matching", "zebra", "--yes")
    listed = ("Teammate Ann Dev · Feed the", "yours · Wash the", "Teammate Ann Dev · The zebra", "only from this clone")
    assert [text for text in listed if text not in said] == []
    bob.cli("forget", session.session, "--yes")
    sync(bob, ann, cy, bob)
    for box in (ann, cy):
        assert (prompts(box), notes(box)) == (["Feed the zebra", "Paint the fence"], ["The zebra bites"])
    assert (prompts(bob), bob.files_holding("zebra")) == ([], ["mirrors"])
    for held in (team.text, bob.in_mirrors()):
        assert [text in held for text in ("Feed", "Paint", "bites", "Wash")] == [True, True, True, False]


def test_my_notes_outlast_a_teammates_turn_that_they_cite(team):
    ann, bob = team.clone("ann"), team.clone("bob")
    work(bob, "Wash the zebra")
    sync(bob, ann)
    (turn,) = ann.turns()
    cite(ann, "Use warm water", turn, "--pin")
    cite(ann, "Wear gloves", turn, "--global")
    cite(bob, "The zebra bites", turn)
    sync(ann, bob, ann)
    assert sources(ann) == [[turn.id]] * 3
    bob.cli("forget", turn.id, "--yes")
    sync(bob, ann, bob)
    assert (sources(ann), notes(ann), ann.files_holding("zebra")) == ([[], []], ["Use warm water"], [])
    assert ("warm water" in team.text, "zebra" in team.text) == (True, False)


def test_a_teammates_changes_to_my_notes_stay_in_their_clone(team):
    ann, bob = team.clone("ann"), team.clone("bob")
    edited, resolved, deleted = (remember(ann, f"Deploy on {day}") for day in ("Fridays", "Mondays", "Sundays"))
    sync(ann, bob)
    before = {path: path.read_text() for path in (edited, resolved, deleted)}
    for note in (edited, deleted):
        bob.cli("notes", "edit", note.stem, "--text", "Never deploy")
    bob.cli("notes", "resolve", resolved.stem)
    assert sync(bob).count("only they can change it") == 3
    (bob.store / "notes" / deleted.name).unlink()
    assert "only they" not in sync(bob, ann, bob)
    assert {path: path.read_text() for path in ann.store.glob("notes/*")} == before
    assert notes(bob) == ["Deploy on Mondays", "Never deploy"]


def test_two_addresses_are_two_people_until_the_user_says_otherwise(team):
    her, him = team.clone("her", user="alex"), team.clone("him", user="alex")
    him.git("config", "user.email", "alex@work.example")
    work(her, "Her export")
    work(him, "His import")
    sync(her, him)
    assert "Teammate Alex Dev (alex@example.com) · Her export" in him.cli("forget", "--all", "--yes")
    work(him, "His report")
    said = sync(him, her)
    assert prompts(her) == ["Her export", "His report"]
    assert "Teammate Alex Dev" in her.cli("read", her.turns()[-1].id)
    (her.project / ".mailmap").write_text(re.search(r"\.mailmap: (.*\n)", said)[1])
    assert "Teammate" not in her.cli("read", her.turns()[-1].id)
    him.cli("forget", "--matching", "report", "--yes")
    sync(him, her)
    assert prompts(her) == ["Her export"]


@pytest.mark.parametrize("how", ["committed", "her own", "pairing"])
def test_a_teammate_who_takes_my_address_for_hers_destroys_nothing_of_mine(team, how):
    ann, me = team.clone("ann"), team.clone("me")
    work(me, "Feed the zebra")
    remember(me, "The zebra bites")
    edited = remember(me, "Deploy on Fridays")
    work(ann, "Wash the llama")
    sync(me, ann, me)
    cite(me, "Use warm water", next(turn for turn in me.turns() if "Ann" in turn.author), "--global")
    if how == "pairing":
        for box, name in ((ann, "me"), (me, "ann")):
            identity = {"GIT_AUTHOR_EMAIL": f"{name}@example.com"}
            box.hook("Stop", box.session().turn("Pair up"), env=identity)
    else:
        (ann.project / ".mailmap").write_text("Ann Dev <ann@example.com> <me@example.com>\n")
    if how == "committed":
        push(ann)
        me.git("pull")
    ann.cli("notes", "edit", edited.stem, "--text", "Never deploy")
    sync(ann, me)
    assert "Deploy on Fridays" in notes(me)
    ann.cli("forget", "--all", "--yes")
    assert "set aside here" in sync(ann, me)
    me.cli("doctor", "--fix")
    sync(me)
    assert ("Feed the zebra" in prompts(me), me.files_holding("llama")) == (True, [])
    assert all(text in me.cli("notes") for text in ("zebra bites", "on Fridays", "warm water"))


def test_a_mailmap_line_of_my_own_lets_my_other_address_forget(team):
    home, office = team.clone("home"), team.clone("office")
    work(home, "Feed the zebra")
    (home.project / ".mailmap").write_text("Me <home@example.com> <office@example.com>\n")
    push(home)
    office.git("pull")
    sync(home, office)
    office.cli("forget", "--all", "--yes")
    sync(office, home)
    assert home.files_holding("zebra") == []


def test_a_note_whose_file_vanishes_is_set_aside_on_every_machine_of_mine(team):
    desk, laptop = team.clone("desk"), team.clone("laptop", user="desk")
    deleted, renamed, _ = (remember(desk, text) for text in ("Alpha", "Beta", "Gamma"))
    sync(desk, laptop)
    for path in desk.store.glob("notes/*"):
        path.unlink()
    assert ["set aside" in str(desk.hook("Stop")) for _ in range(2)] == [True, False]
    sync(desk, laptop)
    assert notes(desk) == notes(laptop) == ["Alpha", "Beta", "Gamma"]

    deleted.unlink()
    renamed.rename(renamed.with_name("second.md"))
    assert sync(desk, laptop).count("set aside here") == 1
    assert notes(desk) == notes(laptop) == ["Beta", "Gamma"]
    assert "Restored to the store: turns: 0, notes: 1" in laptop.cli("doctor", "--fix")
    sync(laptop, desk)
    assert notes(desk) == ["Alpha", "Beta", "Gamma"]


def test_a_memory_whose_first_sync_was_refused_is_not_called_synced(team):
    box = team.clone("ann")
    work(box, "Feed the zebra", "Paint the fence")
    box.cli("sync", stdin="n\n")
    assert "is synced" not in box.cli("forget", "--matching", "zebra", "--yes")
    sync(box)
    assert "is synced" in box.cli("forget", "--all", "--yes")


def test_projects_from_one_template_stay_apart_until_the_user_joins_them(team):
    shop = team.clone("desk")
    shop.git("init", "--bare", private := team.top / "private.git")
    blog, wiki = shop.at("blog"), shop.at("wiki")
    for box in (blog, wiki):
        box.git("clone", team.remote, ".")  # the template is still their origin
    work(shop, "Build the export")
    shop.cli("sync", private, "--yes")
    work(blog, "Write the post")
    assert "--memory NAME" in blog.cli("sync", private, status=1)
    assert "--memory NAME" in blog.slash("sync", str(private))
    assert "Nothing was sent" in blog.cli("sync", private, stdin="n\nn\n")
    said = blog.cli("sync", private, "--yes")
    shop.cli("sync")
    assert (prompts(shop), prompts(blog)) == (["Build the export"], ["Write the post"])
    assert "export" not in blog.in_mirrors()
    wiki.cli("sync", private, stdin="y\n")  # the first of the two, by name
    assert prompts(wiki) == ["Write the post"]
    assert "Up to date" in wiki.cli("sync")
    blog.cli("sync", "--memory", re.search(r"\w+-shop-\w+", said)[0], stdin="n\n")
    assert prompts(blog) == ["Build the export", "Write the post"]


def test_another_repositorys_memory_is_not_taken_for_the_projects(team):
    shop = team.clone("desk")
    work(shop, "Build the export")
    sync(shop)
    blog = shop.at("blog")
    blog.git("init")
    blog.git("commit", "--allow-empty", "-m", "Start the blog")
    blog.git("remote", "add", "origin", team.remote)
    work(blog, "Write the post")
    assert "Nothing was taken in" in blog.cli("sync", status=1)
    sync(blog, shop)
    newcomer = team.clone("new")
    newcomer.cli("sync")
    assert list(map(prompts, (shop, newcomer, blog))) == [["Build the export"]] * 2 + [["Write the post"]]


def test_after_a_mirror_push_no_stale_clone_sends_what_was_forgotten_unasked(team):
    desk, laptop, bob = team.clone("desk"), team.clone("laptop", user="desk"), team.clone("bob")
    work(desk, "Fire the zebra keeper")
    work(laptop, "Build the export")
    remember(desk, "The zebra bites")
    sync(laptop)
    desk.git("clone", "--mirror", team.remote, backup := team.top / "backup.git")
    sync(desk, laptop, bob)
    desk.cli("forget", "--matching", "zebra", "--yes")
    sync(desk)
    desk.git("-C", backup, "push", "--mirror")  # sets the ref back
    assert "set back" in laptop.cli("sync", status=1)
    sync(desk)
    desk.git("push", "--mirror")  # deletes it
    work(bob, "Build the import")
    assert "nobody answered" in bob.cli("sync", status=1)
    sync(bob)
    assert "nobody answered" in laptop.cli("sync", status=1)
    assert "zebra" not in team.text
    sync(desk, laptop, bob)
    assert [box.files_holding("zebra") for box in (laptop, bob)] == [[], []]


def test_the_unsigned_forgettings_of_1_1_0_bring_nothing_back_and_destroy_nothing_of_mine(team, release):
    ann, bob, cy = boxes = [team.clone(name) for name in ("ann", "bob", "cy")]
    old_ann, old_bob, old_cy = (box.running(release("1.1.0")) for box in boxes)
    work(old_ann, "Feed the zebra", "Paint the fence")
    remember(old_ann, "The zebra bites")
    work(old_bob, "Wash the zebra", "Mend the fence")
    remember(old_cy, "The gate sticks")
    sync(old_ann, old_bob, old_cy, old_ann)
    old_bob.cli("forget", "--matching", "zebra", "--yes")
    sync(old_bob)
    old_bob.cli("forget", "--matching", "fence", "--yes")  # not sent until after the update
    old_cy.cli("forget", "--all", "--yes")

    bob.cli("sync")
    cy.cli("sync")
    assert ann.cli("sync").count("It stays here") == 1
    assert (prompts(ann), notes(ann)) == (["Feed the zebra", "Paint the fence"], ["The zebra bites"])
    assert [text in team.text for text in ("zebra", "Mend", "gate", "Paint")] == [False, False, False, True]
    newcomer = team.clone("new")
    assert "Update Recall" in newcomer.running(release("1.1.0")).cli("sync", status=1)
    newcomer.cli("sync")
    assert (prompts(newcomer), notes(newcomer)) == (["Paint the fence"], [])
