from __future__ import annotations

import json
from pathlib import Path

import pytest

from tests.support.sentence_model import edit_json


@pytest.fixture
def pieces(package, folder):
    names = list(json.loads(Path(folder, "tokenizer.json").read_bytes())["model"]["vocab"])

    def split(text):
        first, *middle, last = (names[number] for number in package.load(folder).token_ids(text))
        assert (first, last) == ("[CLS]", "[SEP]")
        return " ".join(middle)

    return split


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param("", "", id="empty"),
        pytest.param("players playing", "player ##s play ##ing", id="longest piece first"),
        pytest.param("CAFÉ cafe\u0301", "cafe cafe", id="case and both forms of accent"),
        pytest.param("a_b($x)", "a _ b ( $ x )", id="ASCII symbols are punctuation"),
        pytest.param("a—b", "a [UNK] b", id="Unicode punctuation"),
        pytest.param("a日本b", "a 日 [UNK] b", id="each ideograph is a word"),
        pytest.param("play🙂 a", "[UNK] a", id="one unknown piece makes the word unknown"),
        pytest.param("a\tb\r\nc\u00a0d\u2028e", "a b c d e", id="kinds of space"),
        pytest.param("p\0l\x0ca\u200by\ufffd\ud800", "play", id="controls and lone surrogates vanish"),
        pytest.param("ΣΣ", "σ ##σ", id="no final sigma"),
        pytest.param("a[MASK]b [mask]", "a [MASK] b [ m ##a ##s ##k ]", id="special tokens as written"),
        pytest.param("x" * 101, "[UNK]", id="overlong word"),
        pytest.param("x" * 100, "x" + " ##x" * 61, id="cut inside a word at the limit"),
    ],
)
def test_splitting(pieces, text, expected):
    assert pieces(text) == expected


def test_cased_model_keeps_capitals_and_accents(pieces, folder):
    edit_json(folder, "tokenizer.json", "normalizer.lowercase", False)
    assert pieces("Cafe café cafe") == "[UNK] [UNK] cafe"


def test_cased_tokenizer_in_a_model_that_asks_for_lower_case(pieces, folder):
    edit_json(folder, "tokenizer.json", "normalizer.lowercase", False)
    edit_json(folder, "sentence_bert_config.json", "do_lower_case", True)
    assert pieces("Cafe café") == "cafe [UNK]"


def test_tokenizer_without_added_tokens(pieces, folder):
    edit_json(folder, "tokenizer.json", "added_tokens", [])
    assert pieces("play [SEP]") == "play [ s ##e ##p ]"
