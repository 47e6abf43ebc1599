"""Opening the user's sentence model. Only this brings numpy in, and no hook comes here."""

from __future__ import annotations

import os
import sys
from functools import lru_cache
from typing import TYPE_CHECKING

from recall.base import files
from recall.base.errors import RecallError
from recall.search.index.vectors import CLOSE

if TYPE_CHECKING:
    from sentence_encoder import Encoder

# Each file by name: versions of `hf` differ on how to give several patterns.
DOWNLOAD = (
    "hf download sentence-transformers/all-MiniLM-L6-v2 model.safetensors config.json tokenizer.json modules.json "
    "sentence_bert_config.json 1_Pooling/config.json --local-dir all-MiniLM-L6-v2"
)
UNRELATED = (
    "Repair failing login tests",
    "Herons wade through rivers",
    "Whisk two eggs",
    "Interest rates rose sharply",
)


class Unusable(RecallError):
    def __init__(self, cause: Exception | str) -> None:
        super().__init__(
            f"The model cannot be used: {cause}",
            f"Download one with `{DOWNLOAD}`, and run `recall embed --model all-MiniLM-L6-v2`.",
        )


def use_threads(threads: int) -> None:
    """Call before the first model is loaded: numpy reads this once."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", str(threads))


def load_model(folder: str) -> Encoder:
    """A server opens it once, and again if it is replaced."""
    folder = os.path.expanduser(folder)
    return _load(folder, files.stamp(os.path.join(folder, "model.safetensors")))


@lru_cache(maxsize=1)
def _load(folder: str, stamp: str) -> Encoder:
    if sys.flags.no_site:  # a hook starts without the installed packages
        import site

        site.main()
    try:
        import sentence_encoder
    except ImportError as error:
        raise RecallError(
            "Searching by meaning needs numpy", f"Run `{sys.executable} -m pip install numpy`."
        ) from error
    try:
        encoder = sentence_encoder.load(folder)
        vectors = encoder.encode(UNRELATED)  # damaged weights, too, only show once they are used
    except sentence_encoder.ModelError as error:
        raise Unusable(error) from error
    if (vectors @ vectors.T).min() >= CLOSE:
        raise Unusable("it finds even unrelated sentences alike, so any question would match every session")
    return encoder
