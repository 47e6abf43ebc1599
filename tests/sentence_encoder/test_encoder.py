from __future__ import annotations

import json
import math
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.sentence_model import HEADS, LAYERS, POSITIONS, WIDTH, edit_json, tiny_tensors, write_weights

np = pytest.importorskip("numpy")

TEXTS = ["the player is playing", "", "cafe", "play", "a much longer text " * 20, "fix it"]


@pytest.fixture
def tensors(folder):
    return tiny_tensors(json.loads(Path(folder, "config.json").read_bytes())["vocab_size"])


def textbook_bert(tensors, ids):
    """One text, one head at a time, in double precision and with the exact GELU."""
    weights = {name: np.reshape(numbers, shape) for name, (shape, numbers) in tensors.items()}

    def dense(name, x):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(name, x):
        standard = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return standard * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    def head(query, key, value):
        scores = np.exp(query @ key.T / math.sqrt(WIDTH / HEADS))
        return scores / scores.sum(axis=1, keepdims=True) @ value

    rows = {"word": ids, "position": range(len(ids)), "token_type": [0] * len(ids)}
    x = norm("embeddings", sum(weights[f"embeddings.{kind}_embeddings.weight"][rows[kind]] for kind in rows))
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        parts = [np.hsplit(dense(f"{layer}.attention.self.{part}", x), HEADS) for part in ("query", "key", "value")]
        attended = np.hstack(list(map(head, *parts)))
        x = norm(f"{layer}.attention.output", x + dense(f"{layer}.attention.output.dense", attended))
        inner = dense(f"{layer}.intermediate.dense", x)
        inner *= (1 + np.vectorize(math.erf)(inner / math.sqrt(2))) / 2
        x = norm(f"{layer}.output", x + dense(f"{layer}.output.dense", inner))
    return x


@pytest.mark.parametrize(
    ("setting", "pool"),
    [
        ({"pooling_mode_mean_tokens": True, "pooling_mode_max_tokens": False}, lambda x: x.mean(axis=0)),
        ({"pooling_mode_mean_sqrt_len_tokens": True}, lambda x: x.sum(axis=0) / math.sqrt(len(x))),
        ({"pooling_mode_cls_token": True}, lambda x: x[0]),
        ({"pooling_mode_max_tokens": True}, lambda x: x.max(axis=0)),
        ({"pooling_mode": "cls"}, lambda x: x[0]),
    ],
)
def test_vectors_match_the_textbook_with_the_models_own_pooling(package, folder, tensors, setting, pool):
    Path(folder, "1_Pooling", "config.json").write_text(json.dumps(setting))
    encoder = package.load(folder)
    expected = [pool(textbook_bert(tensors, encoder.token_ids(text))) for text in TEXTS]
    vectors = encoder.encode(TEXTS)
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(vectors, [row / np.linalg.norm(row) for row in expected], atol=3e-4)


def test_many_batches_give_the_same_as_one_text_at_a_time_from_several_threads(package, folder):
    generator = random.Random(1)
    texts = ["".join(generator.choices("abcdef ", k=generator.randrange(90))) for _ in range(200)]
    encoder = package.load(folder)
    with ThreadPoolExecutor(4) as threads:
        alone = list(threads.map(lambda text: encoder.encode([text])[0], texts))
    np.testing.assert_allclose(encoder.encode(iter(texts)), alone, atol=1e-5)


def test_no_texts(package, folder):
    encoder = package.load(folder)
    assert encoder.encode([]).shape == (0, WIDTH) == (0, encoder.dimensions)


def test_one_string_is_not_taken_for_a_list_of_letters(package, folder):
    with pytest.raises(TypeError, match="list of texts"):
        package.load(folder).encode("query")


def test_attention_scores_too_large_for_exp(package, folder, tensors):
    tensors["encoder.layer.0.attention.self.query.bias"] = (WIDTH,), [1e4] * WIDTH
    write_weights(folder, tensors)
    np.testing.assert_allclose(np.linalg.norm(package.load(folder).encode(TEXTS), axis=1), 1, atol=1e-6)


@pytest.mark.parametrize(
    ("dtype", "misalign", "prefix", "tolerance"),
    [("F16", 0, "", 3e-3), ("BF16", 0, "", 3e-2), ("F32", 1, "", 1e-6), ("F32", 0, "bert.", 1e-6)],
)
def test_other_ways_to_store_the_same_weights(package, folder, tensors, dtype, misalign, prefix, tolerance):
    expected = package.load(folder).encode(TEXTS)
    write_weights(folder, {prefix + name: tensor for name, tensor in tensors.items()}, dtype, misalign)
    np.testing.assert_allclose(package.load(folder).encode(TEXTS), expected, atol=tolerance)


@pytest.mark.parametrize(
    ("own", "tokenizers", "expected"),
    [(20, 30, 20), (None, 30, 30), (None, 10**30, POSITIONS), (None, None, POSITIONS), (9999, None, POSITIONS)],
)
def test_token_limit(package, folder, own, tokenizers, expected):
    edit_json(folder, "sentence_bert_config.json", "max_seq_length", own)
    edit_json(folder, "tokenizer_config.json", "model_max_length", tokenizers)
    encoder = package.load(folder)
    assert encoder.max_tokens == len(encoder.token_ids("a " * 500)) == expected
    np.testing.assert_allclose(*encoder.encode(["a " * 500, "a " * (expected - 2) + "unread"]), atol=1e-6)


def test_a_copy_has_the_same_fingerprint(package, folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy", copy_function=shutil.copyfile)
    assert package.load(str(copy)).fingerprint == package.load(folder).fingerprint


def test_retraining_any_one_tensor_changes_the_fingerprint(package, folder, tensors):
    fingerprints = {package.load(folder).fingerprint}
    for name, (shape, numbers) in tensors.items():
        write_weights(folder, {**tensors, name: (shape, [number + 1e-3 for number in numbers])})
        fingerprints.add(package.load(folder).fingerprint)
    assert len(fingerprints) == len(tensors) + 1


@pytest.mark.parametrize(
    "change",
    [
        ("config.json", "num_attention_heads", 2),
        ("tokenizer.json", "normalizer.lowercase", False),
        ("sentence_bert_config.json", "max_seq_length", 32),
        ("1_Pooling/config.json", "pooling_mode", "cls"),
    ],
)
def test_another_setup_changes_the_fingerprint(package, folder, change):
    before = package.load(folder).fingerprint
    edit_json(folder, *change)
    assert package.load(folder).fingerprint != before
