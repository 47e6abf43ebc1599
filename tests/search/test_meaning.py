import json
import shutil
from importlib.util import find_spec

import pytest

from recall.search.meaning import embedding
from recall.search.meaning.model import DOWNLOAD, UNRELATED, load_model
from tests.search.test_notes import write_note
from tests.support.sentence_model import downloaded, write_tiny_model
from tests.support.tools import CHECKOUT

needs_numpy = pytest.mark.skipif(not find_spec("numpy"), reason="needs numpy")


def usable_model(folder, seed=1):
    """Its vectors mean nothing, and all lie close together but for those of the sentences that it is tried on."""
    return write_tiny_model(folder, seed=seed, words=" ".join(UNRELATED).lower().split(), mixing=0.05)


@pytest.fixture
def model(memory):
    return usable_model(memory.box.home / "model")


def embed(memory, folder, progress=lambda done, total: None):
    memory.box.configure(user=True, sentence_model=folder)
    return embedding.embed_new(memory.project, load_model(folder), progress)


def doctor(memory, **options):
    return memory.box.script("cli.py", "doctor", **options).stdout


@needs_numpy
def test_embed_records_the_model_among_the_users_comments_and_off_undoes_it(memory, model):
    memory.say("one", "Add a coupon")
    settings = memory.box.user_folder / "recall.config.json"
    settings.parent.mkdir(exist_ok=True)
    settings.write_bytes(before := b'{\r\n  // mine\r\n  "resume": "auto"\r\n}\r\n')
    assert "Embedded 2 passages." in memory.box.cli("embed", "--model", model)
    assert settings.read_bytes() == before.replace(
        b'"auto"', b'"auto",\r\n  "sentence_model": %s' % json.dumps(model).encode()
    )
    assert memory.found("voucher") == ["one"]
    assert (
        memory.results("--words", "voucher") == memory.found('"voucher"') == memory.found("voucher", branch="x") == []
    )
    memory.box.cli("embed", "--off")
    assert settings.read_bytes() == before
    assert memory.found("voucher") == []
    assert embed(memory, model) == 2


@needs_numpy
def test_only_new_text_is_embedded_through_growth_edits_and_interruptions(memory, model):
    talk = memory.say("one", "Add a coupon", "Added.")
    memory.say("two", "Fix the footer", "Fixed.")

    def interrupt(done, total):
        assert (done, total) == (2, 4)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        embed(memory, model, interrupt)
    assert embed(memory, model) == 2
    memory.record(talk.turn("Make it expire", "It expires."))
    memory.edit_history("footer", "header")
    assert "by their words alone: 3" in doctor(memory)
    assert (embed(memory, model), embed(memory, model)) == (3, 0)
    assert embed(memory, usable_model(memory.box.home / "another", seed=2)) == 6


@needs_numpy
def test_a_session_that_is_not_embedded_yet_still_comes_first_by_its_words(memory, model):
    memory.say("old", "Tidy the coupon")
    embed(memory, model)
    memory.say("new", "Make the coupon expire")
    assert memory.found("coupon expire") == ["new", "old"]


@needs_numpy
def test_forgetting_removes_the_vectors_and_keeps_the_others(memory, model):
    from recall.search.meaning.cosines import embed as vectors_of

    memory.record(memory.box.session("one").turn("The zanzibar plan", "Noted.").turn("Add a coupon", "Added."))
    write_note(memory.box.store, "plan", "Zanzibar is next.")
    embed(memory, model)
    said, noted = (vector[4:] for vector in vectors_of(load_model(model), ["The zanzibar plan", "Zanzibar is next."]))
    assert said in memory.index.read_bytes()
    assert noted in memory.index.read_bytes()
    memory.box.cli("forget", "--yes", "--matching", "zanzibar")
    assert said not in memory.index.read_bytes()
    assert noted not in memory.index.read_bytes()
    assert embed(memory, model) == 0


@needs_numpy
def test_a_model_that_is_missing_is_refused_and_one_that_goes_leaves_words(memory, model):
    memory.say("one", "Add a coupon")
    assert "No model has been chosen" in memory.box.cli("embed", status=1)
    assert "does not exist. Download" in memory.box.cli("embed", "--model", "nowhere", status=1)
    assert not (memory.box.user_folder / "recall.config.json").exists()
    memory.box.cli("embed", "--model", model)
    shutil.rmtree(model)
    assert len(memory.results("coupon")) == 1
    assert "does not exist" in doctor(memory)


def test_without_numpy_search_goes_by_words_and_doctor_says_why(memory, model):
    memory.say("one", "Add a coupon")
    memory.box.configure(user=True, sentence_model=model)
    env = memory.hiding("numpy")
    assert len(memory.results("coupon", env=env)) == 1
    assert "pip install numpy" in memory.box.cli("embed", env=env, status=1)
    assert "needs numpy" in doctor(memory, env=env)


def test_the_download_that_an_error_suggests_is_the_manuals():
    assert f"\n{DOWNLOAD}\n" in (CHECKOUT / "docs" / "search.md").read_text(encoding="utf-8")


@needs_numpy
def test_a_model_that_finds_everything_alike_is_refused_and_not_searched_with(memory):
    memory.say("one", "Add a coupon")
    model = write_tiny_model(memory.box.home / "model")
    assert "unrelated sentences alike" in memory.box.cli("embed", "--model", model, status=1)
    memory.box.configure(user=True, sentence_model=model)
    assert (memory.found("coupon"), memory.found("giraffe")) == (["one"], [])
    assert "unrelated sentences alike" in doctor(memory)


def test_a_project_cannot_name_the_model(memory, model):
    memory.box.configure(sentence_model=model)
    assert "No model has been chosen" in memory.box.cli("embed", status=1)


@pytest.mark.model
def test_the_real_model_finds_what_shares_no_word_and_nothing_for_nonsense(memory):
    folder = downloaded()
    memory.say("login", "Signing in takes ages", "The password hash ran twice.")
    memory.say("footer", "Make the footer blue", "Changed its colour.")
    write_note(memory.box.store, "money", "Prices are stored as whole cents.")
    embed(memory, folder)
    assert memory.found("why was login slow?") == ["login"]
    assert memory.found("how do we represent the cost of an item, dollars?") == ["money"]
    assert memory.found("giraffe husbandry") == []


@needs_numpy
@pytest.mark.parametrize("version", ["1.0.0", "1.1.0"])
def test_vectors_survive_the_upgrade(memory, model, release, version):
    old = memory.box.running(release(version))
    old.stop(old.session().turn("Round the totals", "The totals are rounded."))
    old.cli("remember", "Totals are in cents")
    old.cli("embed", "--model", model)
    assert "Every passage is embedded already" in memory.box.cli("embed")


@needs_numpy
def test_vectors_survive_a_change_of_the_schema(memory, model, monkeypatch):
    memory.say("first", "Round the totals")
    assert embed(memory, model) == 2
    monkeypatch.setattr("recall.store.cache.VERSION", 1000)
    assert embed(memory, model) == 0
