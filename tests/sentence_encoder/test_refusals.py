from __future__ import annotations

import json
import random
import re
from pathlib import Path

import pytest

from tests.support.sentence_model import edit_json

REQUIRED = ["config.json", "tokenizer.json", "modules.json", "1_Pooling/config.json", "model.safetensors"]


def refusal(package, folder):
    with pytest.raises(package.ModelError) as caught:
        package.load(folder).encode(["some text"])
    return str(caught.value)


def test_path_that_is_no_folder(package, folder):
    assert refusal(package, f"{folder}2") == f"{folder}2 does not exist"
    assert refusal(package, f"{folder}/config.json") == f"{folder}/config.json is not a folder"


@pytest.mark.parametrize("name", REQUIRED)
def test_file_that_is_missing_or_unreadable(package, folder, name):
    path = Path(folder, name)
    path.unlink()
    assert refusal(package, folder) == f"{path} is missing"
    path.mkdir()
    assert refusal(package, folder).startswith(f"{path} cannot be read: ")


@pytest.mark.parametrize("name", REQUIRED)
@pytest.mark.parametrize("kept", [0, 0.01, 0.5, 0.999])
def test_interrupted_download(package, folder, name, kept):
    path = Path(folder, name)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    assert refusal(package, folder).startswith(f"{path} is damaged: ")


def test_clone_without_git_lfs(package, folder):
    Path(folder, "model.safetensors").write_text("version https://git-lfs.github.com/spec/v1\nsize 90868376\n")
    assert "Git LFS pointer" in refusal(package, folder)


@pytest.mark.parametrize("filler", [b"\0", b"\xff"], ids=["zeros", "NaN"])
def test_weights_of_the_right_size_that_are_not_the_weights(package, folder, filler):
    path = Path(folder, "model.safetensors")
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 2].ljust(len(content), filler))
    assert refusal(package, folder).startswith(f"{path} is damaged: its weights")


@pytest.mark.parametrize(
    ("name", "key", "value", "cause"),
    [
        ("config.json", "model_type", "mpnet", "unsupported model: model_type is 'mpnet', not 'bert'"),
        ("config.json", "hidden_act", "relu", "unsupported model: hidden_act is 'relu'"),
        ("config.json", "position_embedding_type", "alibi", "unsupported model: position_embedding_type is 'alibi'"),
        ("config.json", "hidden_size", "16", "damaged: hidden_size should be of type int, not str"),
        ("config.json", "hidden_size", 32, "but config.json implies"),
        ("config.json", "num_attention_heads", 0, "num_attention_heads should be a positive number"),
        ("config.json", "num_attention_heads", 5, "not a multiple"),
        ("config.json", "num_hidden_layers", 3, "encoder.layer.2.attention.self.query.weight is missing"),
        ("config.json", "num_hidden_layers", 1, "more layers than the 1 in config.json"),
        ("tokenizer.json", "model", {"type": "Unigram"}, "unsupported model: model.type is 'Unigram', not 'WordPiece'"),
        ("tokenizer.json", "normalizer.type", "NFKC", "normalizer.type is 'NFKC'"),
        ("tokenizer.json", "pre_tokenizer.type", "ByteLevel", "pre_tokenizer.type is 'ByteLevel'"),
        ("tokenizer.json", "model.vocab.play", 9999, "token ids do not fit"),
        ("tokenizer.json", "model.vocab.[CLS]", None, "model.vocab.[CLS] is missing"),
        ("tokenizer.json", "added_tokens.4.normalized", True, "'[MASK]' is not matched literally"),
        ("modules.json", "1.type", "sentence_transformers.models.Dense", "its modules are ['Transformer', 'Dense']"),
        ("modules.json", "1.path", "../other", "'../other'"),
        ("1_Pooling/config.json", "pooling_mode_cls_token", True, "pools by mean and cls"),
        ("1_Pooling/config.json", "pooling_mode_mean_tokens", False, "pools by nothing"),
        ("1_Pooling/config.json", "pooling_mode", "lasttoken", "pools by lasttoken"),
        ("sentence_bert_config.json", "max_seq_length", 2, "no room for text"),
        ("config_sentence_transformers.json", "default_prompt_name", "query", "the prompt 'query'"),
    ],
)
def test_setting_that_is_unsupported_or_wrong(package, folder, name, key, value, cause):
    edit_json(folder, name, key, value)
    assert cause in refusal(package, folder)


@pytest.mark.parametrize(
    ("old", "new", "cause"), [(b'"F32"', b'"I32"', "dtype is 'I32'"), (b"[0, ", b"[4, ", "do not fit its shape")]
)
def test_tensor_that_is_quantized_or_misplaced(package, folder, old, new, cause):
    path = Path(folder, "model.safetensors")
    path.write_bytes(path.read_bytes().replace(old, new, 1))
    assert cause in refusal(package, folder)


def test_only_model_errors_escape_whatever_value_is_wrong(package, folder):
    generator = random.Random(9)
    values = [None, True, -1, 0, 10**30, 0.5, "", "\0", [], [[]], {}, {"a": 1}]
    refused = 0
    for _ in range(500):
        path = Path(folder, generator.choice(REQUIRED))
        original = path.read_bytes()
        start = 8 * (path.suffix == ".safetensors")
        end = start + int.from_bytes(original[:8], "little") if start else len(original)
        text = original[start:end].decode()
        victim = generator.choice(list(re.finditer(r'(?<=: )("[^"]*"|\w+|\[[\d, ]*\])', text)))
        changed = (text[: victim.start()] + json.dumps(generator.choice(values)) + text[victim.end() :]).encode()
        path.write_bytes(len(changed).to_bytes(8, "little")[:start] + changed + original[end:])
        try:
            package.load(folder).encode(["some text [MASK]"])
        except package.ModelError:
            refused += 1
        path.write_bytes(original)
    assert refused > 250
