"""A throwaway home and project, and the real entry points run in them with an emptied environment."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import uuid
from pathlib import Path
from unittest import SkipTest

from recall.git.checkout import find_checkout
from recall.history.backup.settle import settled
from recall.history.read import all_sessions
from recall.store.opening import open_project
from recall.store.project import user_safe_folder
from tests.support.tools import CHECKOUT
from tests.support.transcripts import Transcript

RECALL_COMMAND = Path(__file__).with_name("bin") / "recall"
GIT = shutil.which("git")
_SYSTEM_FOLDERS = [os.path.dirname(program) for program in (GIT, os.environ.get("COMSPEC") or "/bin/sh") if program]
_SYSTEM_FOLDERS += ["/usr/bin"] if os.name == "posix" else []
_PASSED_ON = ("SYSTEMROOT", "COMSPEC", "PATHEXT", "GIT_DEFAULT_HASH", "GIT_DEFAULT_REF_FORMAT")


def need_git():
    """There is none for Wine. Anywhere else, a missing git is to fail."""
    if not GIT and os.name == "nt":
        raise SkipTest("needs git")


class Sandbox:
    def __init__(self, home, project, checkout=CHECKOUT):
        self.home, self.project, self.checkout = home, project, checkout
        self.waits = True  # for the background process, after each hook
        self.store = project / ".recall"
        self.user_folder = home / "recall"
        folders = [RECALL_COMMAND.parent, Path(sys.executable).parent, *_SYSTEM_FOLDERS]
        self.env = {
            "PATH": os.pathsep.join(map(str, folders)),
            "HOME": str(home),
            "USERPROFILE": str(home),
            "RECALL_HOME": str(self.user_folder),
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
            **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
        }
        project.mkdir(parents=True, exist_ok=True)

    def at(self, project):
        """The same user in another folder: a name beside this project, or a full path."""
        return Sandbox(self.home, self.project.parent / project, self.checkout)

    def running(self, checkout):
        """The same user and project, with another copy of Recall."""
        return Sandbox(self.home, self.project, checkout)

    def without_the_command(self):
        """As for a user who has only the plugin."""
        self.env["PATH"] = self.env["PATH"].partition(os.pathsep)[2]
        return self

    def session(self, session=None, **options):
        """A new transcript, in the place where Claude Code would keep it."""
        folder = self.home / ".claude" / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(self.project))[:200]
        return Transcript(folder / f"{session or uuid.uuid4()}.jsonl", self.project, **options)

    def payload(self, event, transcript, **fields):
        named = {"session_id": transcript.session, "transcript_path": str(transcript.path)}
        return json.dumps({"hook_event_name": event, "cwd": str(self.project), **named, **fields})

    def hook(self, event, transcript=None, *, env=None, **fields):
        """Run the hook as Claude Code would, and return its answer."""
        stdin = self.payload(event, transcript or self.session(), **fields)
        done = self.script("hook.py", stdin=stdin, env={"CLAUDE_PROJECT_DIR": str(self.project), **(env or {})})
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    def stop(self, transcript, **fields):
        """A Stop hook that is expected to have nothing to say."""
        assert self.hook("Stop", transcript, **fields) == {}
        return transcript

    def injected(self, transcript=None, source="startup", **fields):
        """What a starting session's model is given."""
        answer = self.hook("SessionStart", transcript, source=source, **fields)
        return answer.get("hookSpecificOutput", {}).get("additionalContext", "")

    def slash(self, name, arguments="", transcript=None):
        answer = self.hook("UserPromptExpansion", transcript, command_name=f"recall:{name}", command_args=arguments)
        assert answer["decision"] == "block"
        return answer["reason"]

    def cli(self, *words, status=0, **options):
        """Run a command; return what it printed on standard output, or on standard error if it was to fail."""
        done = self.script("cli.py", *words, **options)
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr if status else done.stdout

    def script(self, name, *words, **options):
        flags = ["-S"] if name == "hook.py" else []  # as in run.ps1
        done = self.run(sys.executable, *flags, self.checkout / "scripts" / name, *words, **options)
        if name == "hook.py" and self.waits:
            self.wait_for_background()
        return done

    def wait_for_background(self):
        """Until the process that a hook has left its slower work to is done."""
        checkout = find_checkout(str(self.project))
        stores = Path(checkout.common_dir, "recall", "stores").glob("*/cache") if checkout else []
        give_up = time.monotonic() + 60
        for cache in (*stores, *self.project.glob("*/.cache"), *self.project.glob("*/*/.cache")):
            # Each job may ask for the other before it ends.
            while any(os.path.exists(cache / f"{job}-wanted") for job in ("work", "sync", "work")):
                assert time.monotonic() < give_up, "the background process has not finished"
                time.sleep(0.005)

    def run(self, *words, stdin="", env=None, cwd=None):
        cwd = cwd or (self.project if self.project.is_dir() else self.home)
        return subprocess.run(
            list(map(str, words)),
            input=stdin,
            env={**self.env, **(env or {})},
            cwd=cwd,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    def git(self, *words, status=0):
        need_git()
        done = self.run(
            "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "maintenance.auto=false", *words
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    def init_git(self):
        self.git("init", "-q", "-b", "main")
        (self.project / "README.md").write_text("# Shop\n")
        return self.commit("Start the shop")

    def commit(self, subject):
        self.git("add", "-A")
        self.git("commit", "-q", "-m", subject)
        return self

    def configure(self, *, user=False, **settings):
        folder = self.user_folder if user else self.project
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "recall.config.json").write_text(json.dumps(settings))

    @property
    def safe_folder(self):
        checkout = find_checkout(str(self.project))
        return Path(checkout.common_dir, "recall") if checkout else Path(user_safe_folder(str(self.project)))

    @property
    def cache(self):
        return Path(open_project(str(self.project)).cache)

    @property
    def state(self):
        return Path(open_project(str(self.project)).state)

    @property
    def history(self):
        path = self.store / "history.md"
        return path.read_text(encoding="utf-8") if path.exists() else ""

    @property
    def context(self):
        return (self.store / "context.md").read_text(encoding="utf-8")

    def turns(self):
        return [turn for turns in all_sessions(settled(open_project(str(self.project)))) for turn in turns]

    def said(self):
        """The text of every entry, turn by turn, less the titles that real clients add when they please."""
        return [[entry.text for entry in turn.entries if entry.kind != "title"] for turn in self.turns()]

    def files_holding(self, text):
        """Which of the files that Recall wrote, in the project and for the user, hold `text`.

        Git's objects are compressed, so git reads them, and they are named together as "mirrors".
        """
        folders = (self.store, self.user_folder, self.safe_folder)
        objects = set(self.safe_folder.glob("mirrors/*/objects/**/*"))
        paths = [path for folder in folders for path in folder.rglob("*") if path not in objects]
        names = [path.name for path in paths if path.is_file() and text.encode() in path.read_bytes()]
        return [*names, "mirrors"] if text in self.in_mirrors() else names

    def in_mirrors(self):
        """Every object of the clone's mirrors, reachable or not."""
        every = ("cat-file", "--batch-all-objects", "--batch")
        commands = [("git", f"--git-dir={folder}", *every) for folder in self.safe_folder.glob("mirrors/*")]
        return b"".join(subprocess.check_output(command, env=self.env) for command in commands).decode(errors="replace")
