"""A project that used version 0.4 of the earlier plugin of this name."""

import json

import pytest

OLD = """\
# Recall History — shop


## Session 5d1e77c0 — 2026-05-02 11:30

**You:** Cache the tax rates for one hour. Never cache the exchange rates.
  - `Read: /home/dev/shop/rates.py`

**Claude:** I'll wrap the lookup.
  - `Edit: /home/dev/shop/tax.py`
  - `Bash: pytest tests/test_tax.py`

**Claude:** Tax rates are cached.

## Still open
- The eviction metric is missing.

**You:** ok

**Claude:** Anything else?

**You:** ok

**Claude:** The database has DB_PASSWORD={password} set.
"""
PASSWORD = "hunter" + "2hunter2"


@pytest.fixture
def switched(sandbox):
    sandbox.store.mkdir()
    (sandbox.store / "history.md").write_text(OLD.format(password=PASSWORD), encoding="utf-8")
    (sandbox.store / "context.md").write_text("An old digest")
    sandbox.configure(output_dir=".recall", auto_save_context="on_end", summary_sentences=5, max_input_chars=200000)
    return sandbox


def test_the_old_text_stays_untouched_and_is_digested_with_the_new(switched):
    old = switched.history
    assert "Never cache the exchange rates" in switched.injected()
    switched.hook("SessionEnd", switched.session().turn("Add the eviction metric to the tax cache", "It is exported."))
    assert switched.history.startswith(old)
    assert switched.said()[0] == [
        "Cache the tax rates for one hour. Never cache the exchange rates.",
        "I'll wrap the lookup.",
        "tax.py",
        "pytest tests/test_tax.py",
        "Tax rates are cached.\n\n## Still open\n- The eviction metric is missing.",
    ]
    assert len(switched.turns()) == 4
    assert "Add the eviction metric" in switched.context


def test_the_old_text_is_searched_but_its_secrets_spread_no_further(switched):
    switched.cli("save")
    assert json.loads(switched.cli("search", "--json", "exchange rates"))["results"][0]["session"] == "5d1e77c0"
    assert set(switched.files_holding(PASSWORD)) <= {"history.md", ".private-history"}


def test_an_old_turn_is_forgotten_by_a_secret_in_it_and_its_twin_stays(switched):
    switched.cli("forget", "--matching", PASSWORD, "--yes")
    assert switched.files_holding(PASSWORD) == []
    assert switched.said()[1:] == [["ok", "Anything else?"]]
