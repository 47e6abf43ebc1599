from __future__ import annotations

import pytest

from tests.support.sentence_model import write_tiny_model


@pytest.fixture
def package():
    pytest.importorskip("numpy")
    import sentence_encoder

    return sentence_encoder


@pytest.fixture
def folder(tmp_path):
    return write_tiny_model(
        tmp_path / "tiny model", words=["cafe", "play", "player", "##ing", "##er", "日", "σ", "##σ"]
    )
