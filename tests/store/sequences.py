"""Random sequences of work and git commands, checked against a model of what the memory should hold.

python -m tests.store.sequences FIRST_SEED COUNT

Git is real. Hooks and commands are the real entry points, called in this process so that a step takes milliseconds.
Every turn and note has a word of its own, by which it is followed. Beside the user there are teammates who share, and
one who never agrees to. Nothing of anybody's may be in a commit, or gone, unless they asked.
"""

import json
import os
import random
import re
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest import mock

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[2] / "scripts"))

from recall.cli.main import run_captured
from recall.hooks import background, worker
from recall.hooks.main import _answer
from recall.store.opening import open_project
from tests.support.builds import DOCKERFILE, PYPROJECT, of_recall, shipped
from tests.support.sandbox import Sandbox

STEPS = 24
WEIGHTS = {
    "turn": 12,
    "start": 4,
    "killed_turn": 2,
    "pause": 2,
    "forget": 3,
    "killed_forget": 1,
    "note": 2,
    "correct": 3,
    "build": 2,
    "share": 2,
    "share_notes": 2,
    "unshare": 1,
    "sync": 3,
    "killed_sync": 1,
    "work_on_laptop": 1,
    "import_": 1,
    "search": 1,
    "delete_by_hand": 1,
    "damage": 2,
    "delete_store": 1,
    "commit": 6,
    "checkout": 4,
    "stash": 2,
    "reset": 2,
    "clean": 2,
    "merge": 2,
    "rebase": 2,
    "worktree": 2,
    "pull": 2,
    "reader_works": 3,
}
WORD = r"zq\d+x"


def introduce(box, name):
    (box.home / ".gitconfig").write_text(f"[user]\nname = {name}\nemail = {name}@example.com\n")


@contextmanager
def as_user_of(box):
    with mock.patch.dict(os.environ, {name: box.env[name] for name in ("HOME", "RECALL_HOME")}):
        yield


class World:
    def __init__(self, box, seed):
        introduce(box, "user")
        self.main, self.tree, self.chance = box.init_git(), None, random.Random(seed)
        self.sessions, self.trace, self.numbers = {}, [], iter(range(10**6))
        self.first_commit = box.git("rev-parse", "HEAD").strip()
        self.is_paused = False
        self.turns, self.notes = set(), set()  # what must be there in the end
        self.withheld = set()  # what must be nowhere
        self.at_hand = set()  # what the main checkout must have with no repair
        self.unseen_by_git = set()  # turns that no commit or stash can bring back
        self.deleted = set()  # what only the user's own `import` or `doctor --fix` may bring back
        self.deleted_by_hand = set()  # those of them that no sync may bring back
        self.remote, self.laptop = box.home / "memory.git", None  # another clone of the user's, made at the first sync
        self.on_laptop = set()  # turns that were recorded there
        self.shares = ""  # what the user's last `share` was for: "", "notes" or "all"
        self.said, self.offered = set(), set()  # all the user's words, and those of them that may be committed
        self.struck = set()  # sentences that no session may be given again
        self.saved = {}  # each history as an editor last read it
        self.reader, self.readers_words = None, set()  # a teammate who never runs `share`

    def live(self):
        for name in self.chance.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
            box = self.tree if self.tree and self.chance.random() < 0.35 else self.main
            self.trace.append(f"{name} in {box.project.name}")
            getattr(self, name)(box)
            self.offered |= {"all": self.said, "notes": self.notes}.get(self.shares, set())
        self.finish()

    # What the user does with Recall.

    def turn(self, box, *, is_killed=False):
        session = self.session(box)
        word, hidden = self.word(), self.word()
        session.prompt(f"Build the {word} report <private>{hidden}</private>").edit("report.py")
        self.hook(box, "UserPromptSubmit", session, prompt=f"Build the {word} report")
        session.reply(f"The {word} report is built.\n\n- one\n- two\n- three\n- four")
        self.withheld.add(hidden)
        self.said.add(word)
        (self.withheld if self.is_paused else self.turns).add(word)
        if is_killed:
            self.killed(lambda: self.hook(box, "Stop", session), 900)
            return
        self.hook(box, "Stop", session)
        if box is self.main and not self.is_paused:
            self.at_hand.add(word)
            self.unseen_by_git.add(word)
            if self.chance.random() < 0.3:
                self.saved = {path: path.read_bytes() for path in box.store.rglob("history.md")}

    def killed_turn(self, box):
        self.turn(box, is_killed=True)

    def start(self, box):
        if box.project in self.sessions:
            self.hook(box, "SessionEnd", self.sessions.pop(box.project))
        self.session(box)
        if box is self.main and box.store.exists():  # or else it is in the stash
            held = self.held()
            assert self.at_hand - held.keys() == set(), "lost"
            assert self.deleted & held.keys() == set(), "came back"

    def pause(self, box):
        time.sleep(0.006)  # times are compared, to the millisecond and by a file's clock
        self.cli(box, "unpause" if self.is_paused else "pause")
        time.sleep(0.003)
        self.is_paused = not self.is_paused

    def forget(self, box, *, is_killed=False):
        if choices := sorted((self.at_hand | self.notes) - self.deleted):
            word = self.chance.choice(choices)
            if is_killed:
                self.killed(lambda: self.cli(box, "forget", "--matching", word, "--yes"), 6000)
            is_note = word in self.notes
            said = self.cli(box, "forget", "--matching", word, "--yes")
            for words in (self.turns, self.notes, self.at_hand, self.unseen_by_git):
                words.discard(word)
            if not is_note or "Forgot" in said:  # a shared note on another branch is in git's history alone
                self.withheld.add(word)
                assert self.holders({word}) == [], f"not forgotten: {self.holders({word})}"

    def killed_forget(self, box):
        self.forget(box, is_killed=True)

    def note(self, box):
        self.notes.add(word := self.word())
        self.said.add(word)
        self.cli(box, "remember", "--pin", f"The {word} server is slow")

    def correct(self, box):
        """Only what a recent handoff holds can be named."""
        if choices := sorted(self.at_hand):
            word = self.chance.choice(choices)
            with as_user_of(box):
                if "Struck" in run_captured(["strike", sentence := f"The {word} report is built."], str(box.project)):
                    self.struck.add(sentence)
                if self.chance.random() < 0.3:
                    run_captured(["done", word], str(box.project))

    def build(self, box):
        """The agent sets up a package and an image, and builds them."""
        (box.project / "pyproject.toml").write_text(PYPROJECT)
        (box.project / "Dockerfile").write_text(DOCKERFILE)
        self.hook(box, "PreToolUse", self.session(box), tool_name="Bash", tool_input={"command": "make release"})
        assert of_recall(shipped(box.project)) == [], "shipped"

    def share(self, box):
        self.cli(box, "share")
        self.shares = "all"
        self.said |= self.on_laptop

    def share_notes(self, box):
        self.follow(box, self.cli(box, "share", "--notes"))
        self.shares = "notes"
        self.offered |= self.notes
        self.stage(box)

    def unshare(self, box):
        self.follow(box, self.cli(box, "share", "--undo"))
        self.shares = ""

    def sync(self, box, *, is_killed=False):
        if self.laptop is None:
            self.git(box, "init", "--bare", self.remote)
            self.laptop = self.main.at("laptop")
            self.git(self.laptop, "init")
            self.git(self.laptop, "fetch", self.main.project, f"{self.first_commit}:refs/heads/start")
        words = ("sync", str(self.remote), "--yes", "--memory", "shop")
        if is_killed:
            self.killed(lambda: self.cli(box, *words), 3000)
        else:
            self.check_given(self.cli(box, *words))
        self.deleted &= self.deleted_by_hand  # it brings back what went with the whole store

    def killed_sync(self, box):
        self.sync(box, is_killed=True)

    def work_on_laptop(self, box):
        self.sync(box)
        self.on_laptop.add(word := self.word())
        session = self.laptop.session().turn(f"Build the {word} report", f"The {word} report is built.")
        self.hook(self.laptop, "Stop", session)
        self.sync(self.laptop)

    def import_(self, box):
        if not self.is_paused:
            self.cli(box, "import")
            self.deleted.clear()

    def search(self, box):
        self.check_given(self.cli(box, "search", "report server"))

    def delete_by_hand(self, box):
        self.cli(self.main, "log")
        if choices := sorted(word for word in self.at_hand & self.unseen_by_git if word in self.main.history):
            word = self.chance.choice(choices)
            blocks = re.split(r"(?m)^(?=<!-- turn )", self.main.history)
            kept = "".join(block for block in blocks if word not in block)
            (self.main.store / "history.md").write_text(kept, encoding="utf-8")
            self.at_hand.discard(word)
            if word not in self.held():
                self.deleted.add(word)
                self.deleted_by_hand.add(word)
            else:  # which leaves a tracked file just as `git restore` would
                assert self.git(self.main, "ls-files", ".recall/history.md").stdout, "not set aside"

    def damage(self, box):
        """A history is emptied, filled with NULs, cut off, or overwritten from an editor that read it earlier."""
        self.cli(self.main, "log")
        if paths := sorted(self.main.store.rglob("history.md")):
            data = (path := self.chance.choice(paths)).read_bytes()
            cut = data[: data.rfind(b"<!-- end ", 0, self.chance.randint(0, len(data))) + 1]
            path.write_bytes(self.chance.choice([b"", bytes(len(data)), cut, self.saved.get(path, b"")]))
            self.deleted.clear()  # the editor may bring one back
            self.at_hand &= self.held().keys()

    def delete_store(self, box):
        shutil.rmtree(box.store, ignore_errors=True)
        self.swept(box)

    # What the user does with git. A command that git refuses is a step too.

    def commit(self, box):
        (box.project / f"{self.word()[2:]}.txt").write_text("x")
        self.stage(box)
        self.git(box, "commit", "-m", "Work")
        self.unseen_by_git.clear()

    def stage(self, box):
        self.git(box, "add", "-A")
        staged = self.git(box, "diff", "--cached", "--name-only").stdout
        assert not re.search(r"context\.md|paused|\.lock|\.cache|removed|local|-own|\.tmp", staged), "staged"
        words = re.findall(WORD, self.git(box, "grep", "--cached", "-a", "zq").stdout)
        assert set(words) - self.offered == set(), "staged without consent"

    def checkout(self, box):
        name = self.chance.choice(["main", "old", "topic"])
        self.git(box, "branch", name, *(["main~1"] if name == "old" else []))
        self.git(box, "checkout", *self.chance.choice([[], ["-f"]]), name)

    def stash(self, box):
        self.git(box, "stash", *self.chance.choice([[], ["-u"], ["-a"], ["pop"], ["pop"]]))
        self.unseen_by_git.clear()
        if box.store.exists() and not (box.store / ".lock").exists():
            self.swept(box, is_whole=False)
        if self.git(box, "ls-files", "--unmerged").stdout:
            self.git(box, "reset", "--hard")

    def reset(self, box):
        self.git(box, *self.chance.choice([("reset", "--hard"), ("reset", "--hard", "HEAD~1"), ("restore", ".")]))

    def clean(self, box):
        options = self.chance.choice(["-fd", "-xfd"])
        self.git(box, "clean", options)
        if not (box.store / ".lock").exists() or not (box.store / "history.md").exists():
            self.swept(box, is_whole=not box.store.exists())

    def merge(self, box, command="merge"):
        if self.git(box, command, self.chance.choice(["main", "old", "topic", "fix"])).returncode:
            self.git(box, command, "--abort")

    def rebase(self, box):
        self.merge(box, "rebase")

    def worktree(self, box):
        if self.tree is None:
            self.git(self.main, "branch", "fix")
            if not self.git(self.main, "worktree", "add", "../fix", "fix").returncode:
                self.tree = self.main.at("fix")
        else:
            if self.tree.project in self.sessions:
                self.hook(self.tree, "SessionEnd", self.sessions.pop(self.tree.project))
            self.git(self.main, "worktree", "remove", "--force", "../fix")
            self.tree = None

    def pull(self, box):
        """A teammate shares a memory of their own, and forgets a turn of theirs and all that they see of the user's."""
        mate = self.teammate(f"mate{next(self.numbers)}")
        self.hook(mate, "Stop", mate.session().turn("Their work").turn("Their mistake"))
        self.cli(mate, "share")
        for text in ("their mistake", "report is built", "server is slow"):
            self.cli(mate, "forget", "--matching", text, "--yes")
        with open(mate.store / "forgotten", "a") as listed:  # as version 1.1.0 would
            listed.writelines(f"{id}\n" for id in re.findall(r"<!-- end (\w+)", self.main.history))
        self.git(mate, "add", "-A")
        self.git(mate, "commit", "-m", "Share")
        if self.git(box, "pull", "--no-rebase", mate.project, "HEAD").returncode:
            self.git(box, "merge", "--abort")

    def reader_works(self, box):
        """They work, take whatever the user has committed, and may forget some of that. Git must see no change."""
        self.reader = reader = self.reader or self.teammate("reader")
        self.readers_words |= {turn := self.word(), note := self.word()}
        self.hook(reader, "Stop", reader.session().turn(f"Fix the {turn} form", f"The {turn} form is fixed."))
        self.cli(reader, "remember", f"The {note} form is long")
        self.git(reader, "fetch", self.main.project, "HEAD")
        self.git(reader, "reset", "--hard", "FETCH_HEAD")
        if self.chance.random() < 0.7:
            self.cli(reader, "forget", "--matching", self.chance.choice(["report is built", "server is slow"]), "--yes")
        assert self.git(reader, "status", "--porcelain").stdout == "", "the reader has something to commit"

    def teammate(self, name):
        box = Sandbox(self.main.home.parent / f"{name}-home", self.main.project.parent / name)
        box.home.mkdir()
        introduce(box, name)
        self.git(box, "clone", self.main.project, ".")
        return box

    # The checks.

    def finish(self):
        self.trace.append("finish")
        if self.tree:
            self.worktree(self.tree)
        self.start(self.main)
        self.deleted.clear()
        run_captured(["doctor", "--fix"], str(self.main.project))
        held, notes = self.held(), self.cli(self.main, "notes", "--all", "--json")
        assert self.turns - held.keys() == set(), "lost"
        history = Path(open_project(str(self.main.project)).path("history.md"))
        text = history.read_text(encoding="utf-8") if self.turns else ""
        assert [word for word in self.turns if text.count(f"Build the {word}") != 1] == [], "doubled"
        for word in sorted(self.notes - set(re.findall(WORD, notes))):
            assert self.git(self.main, "log", "--all", "--reflog", "--oneline", "-S", word).stdout, f"{word} lost"
        if self.is_paused:
            self.pause(self.main)
        self.cli(self.main, "import")
        self.search(self.main)
        self.start(self.main)
        self.stage(self.main)
        if self.reader:
            kept = {*self.held(self.reader), *re.findall(WORD, self.cli(self.reader, "notes", "--json"))}
            assert self.readers_words - kept == set(), "the reader's are gone"
            assert self.git(self.reader, "status", "--porcelain").stdout == "", "the reader has something to commit"
        if self.laptop:
            self.check_synced()
        assert self.holders(self.withheld) == [], f"withheld: {self.holders(self.withheld)}"

    def check_synced(self):
        self.cli(self.main, "share", "--undo")  # sync leaves shared notes to git
        self.git(self.main, "rm", "-rf", "--cached", ".recall")
        for box in (self.main, self.laptop, self.main):
            self.sync(box)
        for box in (self.main, self.laptop):
            assert (self.turns | self.on_laptop) - self.held(box).keys() == set(), f"not in {box.project.name}"
        notes = [set(re.findall(WORD, self.cli(box, "notes", "--all", "--json"))) for box in (self.main, self.laptop)]
        assert notes[0] == notes[1], "notes differ"
        self.check_given(self.git(self.main, f"--git-dir={self.remote}", "log", "--all", "-p").stdout)
        self.check_given(self.main.in_mirrors() + self.laptop.in_mirrors())
        assert [word for word in self.withheld if self.laptop.files_holding(word)] == [], "on the laptop"

    def held(self, box=None):
        turns = json.loads(self.cli(box or self.main, "log", "--limit", "1000", "--json"))["turns"]
        held = Counter(word for turn in turns for entry in turn["entries"] for word in re.findall(WORD, entry["text"]))
        assert set(held.values()) <= {2}, "a prompt and its reply, once each"
        return held

    def holders(self, words, but_for=()):
        folders = [self.main.store, self.main.safe_folder, self.main.user_folder]
        if self.tree and (self.tree.store / ".lock").exists():  # or else all that is there is git's own checkout
            folders.append(self.tree.store)
        paths = [path for top in folders for path in top.rglob("*") if path.is_file() and path.name not in but_for]
        texts = {path: f"{path.name} {path.read_bytes().decode('latin-1')}" for path in paths}
        return [path for path in paths if words.intersection(re.findall(WORD, texts[path]))]

    def check_given(self, text):
        assert self.withheld.intersection(re.findall(WORD, text)) == set(), "given"

    def swept(self, box, *, is_whole=True):
        if box is self.main:
            if is_whole and not self.git(box, "stash", "list").stdout and not self.tree:
                self.deleted |= self.at_hand & self.unseen_by_git
            self.at_hand.clear()

    # The means.

    def word(self):
        return f"zq{next(self.numbers)}x"

    def session(self, box):
        if box.project not in self.sessions:
            self.sessions[box.project] = box.session()
            self.hook(box, "SessionStart", self.sessions[box.project], source="startup")
        return self.sessions[box.project]

    def hook(self, box, event, session, **fields):
        asked = []
        with as_user_of(box), mock.patch.object(background, "_start", lambda *job: asked.append(job)):
            answer = json.dumps(_answer(box.payload(event, session, **fields).encode()))
            if asked and self.chance.random() < 0.7:  # or else the background process is killed, or late
                worker.work(*asked[0])
        assert not re.search("Unexpected|Cannot", answer), answer
        if box.home == self.main.home:
            self.check_given(answer)
            assert [sentence for sentence in self.struck if sentence in answer] == [], "struck"

    def cli(self, box, *words):
        with as_user_of(box):
            said = run_captured(list(words), str(box.project))
        assert not re.search(r"(?m)^recall: ", said), said
        return said

    def follow(self, box, advice):
        for words in re.findall(r"(?m)^  git (.*)", advice):
            paths_in_full = (os.path.abspath(each) if ".recall" in each else each for each in words.split())
            self.git(box, *paths_in_full)  # they are relative to this process's folder

    def git(self, box, *words):
        done = box.run("git", *words, env={"GIT_EDITOR": ":"})
        self.trace.append(f"  git {' '.join(map(str, words))} -> {done.returncode}")
        return done

    def killed(self, action, most_lines):
        """Run it in a child that is killed at some line of the code that changes files."""
        left = self.chance.randint(1, most_lines)
        if child := os.fork():
            os.waitpid(child, 0)
            return

        def each_line(frame, event, _):
            nonlocal left
            left -= event == "line"
            if not left:
                os.kill(os.getpid(), signal.SIGKILL)
            return each_line

        watched = re.compile(
            r"recall.(base.files|history.(write|backup|shared|pieces|rewrite)|upkeep|team|store.consent)"
        )
        sys.settrace(lambda frame, *_: each_line if watched.search(frame.f_code.co_filename) else None)
        with suppress(BaseException):
            action()
        os._exit(0)


def live_through(box, seed):
    world = World(box, seed)
    try:
        world.live()
    except AssertionError as error:
        raise AssertionError("\n".join([f"seed {seed}", *world.trace, str(error)])) from error


def main(first, count):
    failed = []
    for seed in range(first, first + count):
        with tempfile.TemporaryDirectory() as scratch:
            (home := Path(scratch).resolve() / "home").mkdir()
            box = Sandbox(home, home.parent / "shop")
            os.environ.clear()
            os.environ.update(box.env, TMPDIR=tempfile.gettempdir())
            try:
                live_through(box, seed)
            except Exception:
                failed.append(seed)
                print(traceback.format_exc(), flush=True)
    print(f"{count} sequences of {STEPS} steps; failed: {failed}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
