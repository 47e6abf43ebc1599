"""How close passages are to a question in meaning. Import this only once a model is loaded: it needs numpy."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from recall.search.index.vectors import Similarity
from recall.search.meaning.model import Unusable
from sentence_encoder import Encoder, ModelError

_WHOLE_SHARE = 0.3  # of a similarity; the rest is that of the two closest passages


def embed(encoder: Encoder, texts: Sequence[str]) -> list[bytes]:
    """Vectors as they are stored: a scale, and a byte a dimension. That moves a cosine by about 0.001."""
    try:
        exact = encoder.encode(texts)
    except ModelError as error:
        raise Unusable(error) from error
    rows = np.empty(len(texts), _layout(encoder))
    rows["scale"] = np.abs(exact).max(axis=1) / 127
    rows["steps"] = np.rint(exact / rows["scale"][:, None])
    return [row.tobytes() for row in rows]


class Meaning:
    """A question's vector, with which stored vectors are compared."""

    def __init__(self, encoder: Encoder, question: str) -> None:
        self.encoder = encoder
        self._layout = _layout(encoder)
        (row,) = np.frombuffer(embed(encoder, [question])[0], self._layout)
        self._question = row["steps"] * row["scale"]

    def similarity(self, data: bytes) -> Similarity:
        """`data` is the stored vectors of a session or a note; at least one."""
        rows = np.frombuffer(data, self._layout)
        steps, scales = rows["steps"].astype(np.float32), rows["scale"]
        cosines = (steps @ self._question * scales).tolist()
        closest, whole = sorted(cosines)[-2:], scales @ steps
        as_a_whole = sum(cosines) / max(float(whole @ whole) ** 0.5, 1e-9)
        score = _WHOLE_SHARE * as_a_whole + (1 - _WHOLE_SHARE) * sum(closest) / len(closest)
        return Similarity(max(score, 0), cosines)


def _layout(encoder: Encoder) -> np.dtype[np.void]:
    return np.dtype([("scale", "<f4"), ("steps", "i1", (encoder.dimensions,))])
