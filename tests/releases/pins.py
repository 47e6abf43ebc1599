"""What each release wrote and offered. To pin one, add it to COMMITS and run

PYTHONPATH=scripts python -m tests.releases.pins VERSION
"""

import io
import json
import re
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path
from zlib import crc32

from recall.base.ids import stable_id
from tests.releases import scenario
from tests.support.tools import CHECKOUT

COMMITS = {"1.0.0": "7da77e4", "1.1.0": "6d9190d"}
FOLDER = Path(__file__).parent
# Git's own files, and those that are tied to the folder that they were made in. The tests that run the release itself
# cover them.
_LEFT_OUT = re.compile(
    r"/\.git/(?!recall/|info/exclude)|/\.cache/|/cache/(?!links)|/mirrors/|/recall/(projects|installed)/"
    r"|copies\.json|\.private-history|\.db-"
)
# These open with a checksum of their text and their place.
_SEALED = re.compile(r"/(sync/\w+|cache/links|state/[\w-]+)\.json$|/state/(live|ended)/\w+$|/\.corrections-copy$")


def extract(version, folder):
    command = ["git", "archive", "--format=zip", COMMITS[version]]
    archive = subprocess.run(command, cwd=CHECKOUT, capture_output=True, check=True).stdout
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return folder


def contents(box):
    """The memory as its commands report it."""
    notes = json.loads(box.cli("notes", "--all", "--json"))["notes"]
    return {
        "turns": json.loads(box.cli("log", "--limit", "1000", "--json"))["turns"],
        "notes": [{key: value for key, value in note.items() if key != "path"} for note in notes],
        "suggestions": json.loads(box.cli("review", "--json"))["suggestions"],
    }


def lay_out(box, version, kind):
    """Put a release's files in a sandbox, and return what that release found in them."""
    pinned = json.loads((FOLDER / version / f"{kind}.json").read_text(encoding="utf-8"))
    places = _places(box)
    for name, lines in pinned["files"].items():
        path, text = Path(name.replace("~", str(box.home), 1)), "\n".join(lines)
        for mark, place in places.items():
            path, text = Path(str(path).replace(mark, place)), text.replace(mark, json.dumps(place)[1:-1])
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".db":
            with closing(sqlite3.connect(path)) as database:
                database.executescript(text)
        elif _SEALED.search(path.as_posix()):
            seal = crc32(text.encode(), path.parents[1].stat().st_ino & 0xFFFFFFFF)
            path.write_bytes(f"{seal:08x}\n{text}".encode())
        else:
            path.write_bytes(text.encode())
    if "remote" in pinned:
        script = "\n".join(pinned["remote"]).replace("{first commit}", places["{first commit}"])
        scenario.add_remote(box).git("fast-import", "--quiet", stdin=script)
    return pinned["contents"]


def _places(box):
    return {
        "{project}": str(box.project),
        "{flattened}": re.sub("[^A-Za-z0-9]", "-", str(box.project)).lstrip("-"),
        "{first commit}": box.git("rev-list", "--max-parents=0", "HEAD")[:12],
        "{hashed}": stable_id(str(box.project)),
    }


def _remote(box, team):
    return team.git("fast-export", team.ref).replace(_places(box)["{first commit}"], "{first commit}").split("\n")


def _files(box):
    places = _places(box)
    for path in sorted([*box.project.rglob("*"), *box.home.rglob("*")]):
        if path.is_file() and not _LEFT_OUT.search(path.as_posix()):
            name, text = str(path).replace(str(box.home), "~"), _text_of(path)
            for mark, place in places.items():
                name, text = name.replace(place, mark), text.replace(place, mark)
            yield name, text.split("\n")


def _text_of(path):
    if _SEALED.search(path.as_posix()):
        return path.read_bytes().decode().partition("\n")[2]
    if path.suffix != ".db":
        return path.read_bytes().decode()
    with closing(sqlite3.connect(path)) as database:
        return "\n".join(database.iterdump())


def pin(version):
    from tests.releases import interface
    from tests.support.sandbox import Sandbox

    (FOLDER / version).mkdir(exist_ok=True)
    for kind in ("shared", "private"):
        with tempfile.TemporaryDirectory() as scratch:
            top = Path(scratch).resolve()
            (top / "home").mkdir()
            box = Sandbox(top / "home", top / "tally", extract(version, top / "release")).init_git()
            team = scenario.live_through(box, version, shared=kind == "shared")
            remote = {"remote": _remote(box, team)} if team else {}
            _save(version, kind, {"contents": contents(box), "files": dict(_files(box)), **remote})
            if kind == "private":
                _save(version, "interface", {part.__name__: sorted(set(part(box))) for part in interface.PARTS})


def _save(version, name, value):
    (FOLDER / version / f"{name}.json").write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    pin(sys.argv[1])
