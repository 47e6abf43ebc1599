import math
import random
import subprocess
import sys
from pathlib import Path

import pytest

import textrank
from textrank import Vectors, pagerank, rank, select


def dense_rank(documents, restart):
    """TextRank as a textbook has it, with the whole matrix."""
    size = len(documents)
    vocabulary = sorted({term for document in documents for term in document})
    idf = [1 + math.log((1 + size) / (1 + sum(term in document for document in documents))) for term in vocabulary]
    rows = [[document.count(term) * weight for term, weight in zip(vocabulary, idf)] for document in documents]
    rows = [[value / (math.hypot(*row) or 1) for value in row] for row in rows]
    edges = [[sum(x * y for x, y in zip(a, b)) if a is not b else 0 for b in rows] for a in rows]
    restart = [weight / sum(restart) for weight in restart]
    steps = [[edge / sum(row) for edge in row] if any(row) else restart for row in edges]
    scores = restart
    for _ in range(200):
        scores = [0.15 * restart[j] + 0.85 * sum(scores[i] * steps[i][j] for i in range(size)) for j in range(size)]
    return [score * size for score in scores]


def random_documents(generator):
    vocabulary = [f"w{number}" for number in range(80)]
    weights = [1 / place for place in range(1, 81)]
    documents = [generator.choices(vocabulary, weights, k=generator.randrange(9)) for _ in range(30)]
    return [*documents, documents[0], ["alone", "alone"], []]


@pytest.fixture(params=["python", "numpy"])
def backend(request, monkeypatch):
    if request.param == "numpy":
        pytest.importorskip("numpy")
        monkeypatch.setattr(pagerank, "NUMPY_FROM", 0)
        monkeypatch.delattr(pagerank, "_python_spread")


@pytest.mark.parametrize("seed", range(6))
def test_scores_and_selection_match_the_dense_matrix(backend, seed):
    generator = random.Random(seed)
    documents = random_documents(generator)
    restart = [generator.random() if seed % 2 else 1.0 for _ in documents]
    vectors = Vectors(documents)
    expected = dense_rank(documents, restart)
    assert rank(vectors, restart) == pytest.approx(expected, abs=0.01)
    scores = rank(vectors, restart, tolerance=1e-13)
    assert scores == pytest.approx(expected, abs=1e-8)
    assert select(vectors, scores, 5) == select(vectors, [round(score, 9) for score in expected], 5)


def test_sentences_with_nothing_in_common_keep_their_restart_weights(backend):
    assert rank(Vectors([["a"], ["b"], []]), [1, 2, 3]) == [0.5, 1.0, 1.5]


def test_a_long_text_is_ranked_without_numpy(monkeypatch):
    monkeypatch.setattr(pagerank, "NUMPY_FROM", 0)
    monkeypatch.setitem(sys.modules, "numpy", None)
    assert rank(Vectors([["a"], ["a"]])) == [1.0, 1.0]


def test_no_sentences_have_no_scores():
    assert rank(Vectors([])) == []


@pytest.mark.parametrize("restart", [[1], [0, 0], [2, -1], [1, math.nan], [1, math.inf]])
def test_bad_restart_weights_are_refused(restart):
    with pytest.raises(ValueError, match="restart"):
        rank(Vectors([["a"], ["a"]]), restart)


@pytest.mark.parametrize("option", [{"damping": 1}, {"tolerance": 0}])
def test_options_that_would_never_converge_are_refused(option):
    with pytest.raises(ValueError, match="between 0 and 1"):
        rank(Vectors([["a"], ["a"]]), **option)


def test_a_short_text_imports_nothing_costly():
    program = "import sys, textrank; textrank.summarize('Lock it. Lock that.', 1); print(*sys.modules)"
    vendor = Path(textrank.__file__).parent.parent
    done = subprocess.run([sys.executable, "-Sc", program], cwd=vendor, capture_output=True, text=True, check=True)
    assert not {"numpy", "typing", "recall"} & set(done.stdout.split())
