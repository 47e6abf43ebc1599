"""Make an example project to try Recall on: python3 examples/build.py FOLDER"""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent
CLI = EXAMPLES.parent / "scripts" / "cli.py"


def main(arguments):
    if len(arguments) != 1 or arguments[0].startswith("-"):
        sys.exit(__doc__)
    folder = Path(arguments[0]).resolve()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        sys.exit(f"{folder} is not empty. Name a new folder.")
    shutil.copytree(EXAMPLES / "store", folder / ".recall").chmod(0o700)
    # A repository of its own, or the sessions would go to whichever one holds the folder.
    subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
    subprocess.run(["git", "symbolic-ref", "HEAD", "refs/heads/fix/duplicate-imports"], cwd=folder, check=True)
    subprocess.run([sys.executable, CLI, "import", EXAMPLES / "session.jsonl"], cwd=folder, check=True)
    subprocess.run([sys.executable, CLI, "learn"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    print(f"In that folder, try: python3 {CLI} serve")


if __name__ == "__main__":
    main(sys.argv[1:])
