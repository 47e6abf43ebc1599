"""It must agree with `json`, with or without CPython's accelerator."""

import json
import runpy
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall import quickjson

scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.just("\ud800")
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8)


@pytest.mark.parametrize("accelerated", [True, False])
@given(value=values)
def test_any_value_is_written_and_read_as_json_would(monkeypatch, accelerated, value):
    if not accelerated:
        monkeypatch.setitem(sys.modules, "_json", None)
    fresh = runpy.run_path(quickjson.__file__)
    assert fresh["dumps"](value) == json.dumps(value, separators=(",", ":"))
    assert fresh["loads"](json.dumps(value, indent=1)) == value


@pytest.mark.parametrize("text", ["", "{", "{} {}", '"\\x"', "[1,]"])
def test_what_is_not_json_is_a_value_error(text):
    with pytest.raises(ValueError):
        quickjson.loads(text)
