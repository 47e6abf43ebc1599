"""Fuzz one reader with atheris: python -m tests.fuzz.run TARGET SEED_FOLDER [libFuzzer options]

Keep what it finds as tests/fuzz/findings/TARGET-what-went-wrong.
"""

import os
import sys
import tempfile
from pathlib import Path

import atheris

from tests.support.tools import CHECKOUT


def main():
    sys.path.insert(0, str(CHECKOUT / "scripts"))
    atheris.instrument_imports(include=["recall"]).__enter__()  # for good, since Recall imports much of itself late
    from tests.fuzz.targets import TARGETS

    target = TARGETS[sys.argv.pop(1)]

    def try_once(data):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["RECALL_HOME"] = os.path.join(scratch, "home")
            target(data, Path(scratch).resolve())

    atheris.Setup(sys.argv, try_once)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
