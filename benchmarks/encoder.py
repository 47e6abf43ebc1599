"""The numpy sentence encoder against onnxruntime, on the same passages and with the same number of threads.

python -m tests.support.sentence_model MODELS
python -m benchmarks.encoder CORPUS MODELS

CORPUS is a folder of Claude Code transcripts; the passages are a seeded sample of their text blocks. Times include
tokenizing and are the least of several runs: CPU time with one thread, elapsed time with more. The reference
tools are pinned in tests/requirements-full.txt.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tests.support.sentence_model import OnnxEncoder

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "vendor"))

PASSAGES = 200
ONNX_BATCH_SIZES = (1, 8, 32)
QUERY = "why did we stop retrying failed uploads?"
THREAD_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def text_blocks(corpus: Path) -> list[str]:
    found = set()

    def collect(value: dict[str, object]) -> None:
        if value.get("type") == "text" and isinstance(text := value.get("text"), str):
            found.add(text)

    for transcript in corpus.rglob("*.jsonl"):
        for line in transcript.read_bytes().splitlines():
            try:
                json.loads(line, object_hook=collect)
            except ValueError:
                continue
    return sorted(found)


def least_seconds(jobs: list[Callable[[], object]], runs: int, clock: Callable[[], float]) -> list[float]:
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(runs):
        for job, record in zip(jobs, times):
            start = clock()
            job()
            record.append(clock() - start)
    return [min(record) for record in times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("models", type=Path)
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    texts = text_blocks(arguments.corpus)
    if len(texts) < PASSAGES:
        parser.error(f"{arguments.corpus} holds {len(texts)} text blocks; {PASSAGES} are needed")
    passages = random.Random(0).sample(texts, PASSAGES)
    clock = time.process_time if arguments.threads == 1 else time.perf_counter

    os.environ.update(dict.fromkeys(THREAD_VARIABLES, str(arguments.threads)))
    import sentence_encoder  # BLAS reads those variables when numpy is first imported

    folder = str(arguments.models / "model")
    ours = sentence_encoder.load(folder)
    theirs = OnnxEncoder(folder, arguments.models / "onnx", ours.max_tokens, arguments.threads)

    same = sum(ours.token_ids(text) == list(theirs.tokenizer.encode(text).ids) for text in texts)
    cosine = (ours.encode(passages) * theirs.encode(passages)).sum(axis=1).min()
    print(f"same token ids for {same} of {len(texts)} texts; least cosine of {PASSAGES} passages {cosine:.6f}")

    jobs = [partial(ours.encode, passages), *(partial(theirs.encode, passages, size) for size in ONNX_BATCH_SIZES)]
    our_time, *their_times = least_seconds(list(jobs), 3, clock)
    their_time, size = min(zip(their_times, ONNX_BATCH_SIZES))
    tokens = sum(len(ours.token_ids(text)) for text in passages)
    print(
        f"{PASSAGES} passages, {tokens} tokens: {our_time:.2f} s, "
        f"onnxruntime {their_time:.2f} s at its best batch size ({size}): {our_time / their_time:.2f}x the time"
    )

    # Not interleaved: each side's idle threads spin for a while, which would slow the other's few milliseconds.
    our_time, their_time = (least_seconds([partial(side.encode, [QUERY])], 100, clock)[0] for side in (ours, theirs))
    print(f"one query: {our_time * 1000:.1f} ms, onnxruntime {their_time * 1000:.1f} ms: {our_time / their_time:.2f}x")
    (loading,) = least_seconds([partial(sentence_encoder.load, folder)], 10, clock)
    print(f"loading: {loading * 1000:.0f} ms")


if __name__ == "__main__":
    main()
