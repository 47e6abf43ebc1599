"""all-MiniLM-L6-v2 against Hugging Face's tokenizer and the model's ONNX export."""

from __future__ import annotations

import random
import unicodedata

import pytest

from tests.support.sentence_model import OnnxEncoder, downloaded, reference_tokenizer

pytestmark = pytest.mark.model

TEXTS = [
    "",
    "Why does signing in take so long?",
    "Crème brûlée à São Paulo; İstanbul, Straße, Ångström, tiếng Việt, cafe\u0301",
    "ログイン処理が遅いので、パスワードのハッシュを一回にしました。",
    "数据库迁移失败了，请回滚。 데이터베이스 이전이 실패했습니다",
    "ΟΔΥΣΣΕΥΣ, Ошибка сборки, خطأ في البناء, बिल्ड विफल, สร้างไม่สำเร็จ",
    "def load(path: str) -> dict[str, int]:\n\treturn json.loads(Path(path).read_text())  # TODO",
    "\x1b[31mFAILED\x1b[0m ✅ 👩‍💻 ﬁle\u00a0ＡＢＣ ½ ≠ “quoted” … \ufeff\0",
    "[CLS] a[SEP]b [MASK] [unused1] ##ing " + "0123456789abcdef" * 7,
    "The retry loop swallowed the timeout, so the upload looked successful. " * 40,
]


@pytest.fixture
def encoder(package):
    return package.load(downloaded())


def assert_same_ids(encoder, texts):
    pytest.importorskip("tokenizers")
    reference = reference_tokenizer(downloaded(), 256)
    assert [text for text in texts if encoder.token_ids(text) != list(reference.encode(text).ids)] == []


def test_same_token_ids_on_mixed_text(encoder):
    generator = random.Random(3)
    source = " ".join(TEXTS)[:700]
    splices = ["".join(source[at : at + 9] for at in generator.sample(range(700), 12)) for _ in range(1000)]
    assert_same_ids(encoder, TEXTS + splices)


def test_same_token_ids_for_every_long_established_character(encoder):
    """Those whose class has been the same since Unicode 3.2, as the two sides' tables are of different ages."""
    characters = [
        character
        for character in map(chr, range(0x30000))
        if unicodedata.category(character) == unicodedata.ucd_3_2_0.category(character) not in ("Cn", "Cs")
    ]
    words = [f"a{character}b" for character in characters]
    assert_same_ids(encoder, [" ".join(words[start : start + 20]) for start in range(0, len(words), 20)])


def test_same_vectors_as_the_onnx_export(encoder):
    pytest.importorskip("onnxruntime")
    expected = OnnxEncoder(downloaded(), downloaded("RECALL_TEST_ONNX"), 256).encode(TEXTS)
    assert (encoder.encode(TEXTS) * expected).sum(axis=1).min() >= 0.9999


def test_a_paraphrase_is_nearer_than_shared_words(encoder):
    question, paraphrase, shared_words = encoder.encode(
        ["Why does signing in take so long?", "Login is slow.", "Take the long road, so the sign says."]
    )
    assert (encoder.dimensions, encoder.max_tokens) == (384, 256)
    assert question @ paraphrase > question @ shared_words + 0.1
