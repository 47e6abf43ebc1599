"""A bare remote, and clones of it whose users each have a home of their own."""

from tests.support.sandbox import Sandbox


class Team:
    def __init__(self, first):
        self.first, self.top = first, first.project.parent
        self.remote = self.top / "remote.git"
        first.git("clone", "-q", "--bare", ".", self.remote)

    def clone(self, machine, user=""):
        """`user` is for a second machine of somebody's."""
        box = Sandbox(self.top / f"{machine}-home", self.top / machine / "shop")
        box.home.mkdir()
        user = user or machine
        identity = f"[user]\nname = {user.title()} Dev\nemail = {user}@example.com\n"
        (box.home / ".gitconfig").write_text(identity)
        box.git("clone", "-q", self.remote, ".")
        return box

    def git(self, *words, stdin=""):
        done = self.first.run("git", f"--git-dir={self.remote}", *words, stdin=stdin)
        assert done.returncode == 0, done.stderr
        return done.stdout

    @property
    def ref(self):
        return self.git("for-each-ref", "--format=%(refname)", "refs/recall").strip()

    @property
    def text(self):
        """The names and contents of all that the ref holds, or ever held in its own history."""
        return self.git("log", "-p", "--text", self.ref) if self.ref else ""

    @property
    def paths(self):
        return self.git("ls-tree", "-r", "--name-only", self.ref).splitlines()

    def plant(self, contents, mode="100644"):
        """Add files to the ref as anyone who can push might."""
        tree = self.ref
        for path, text in contents.items():
            blob = self.git("hash-object", "-w", "--stdin", stdin=text).strip()
            tree = self._tree_with(tree, path, f"{mode} blob {blob}")
        who = ("-c", "user.name=X", "-c", "user.email=x@example.com")
        self.git("update-ref", self.ref, self.git(*who, "commit-tree", "-p", self.ref, "-m", "X", tree).strip())

    def _tree_with(self, tree, path, entry):
        """Level by level, since a current git's other commands refuse such paths as `a/../b`."""
        rows = self.git("ls-tree", "-z", tree).split("\0")[:-1] if tree else []
        entries = {name: head for head, _, name in (row.partition("\t") for row in rows)}
        name, _, rest = path.partition("/")
        inner = entries.get(name, "").rpartition(" ")[2]
        entries[name] = f"040000 tree {self._tree_with(inner, rest, entry)}" if rest else entry
        return self.git("mktree", "-z", stdin="".join(f"{head}\t{name}\0" for name, head in entries.items())).strip()


def program(path, script):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def hook_at_remote(team, name, script):
    return program(team.remote / "hooks" / name, script)


def work(box, *prompts):
    session = box.session()
    for prompt in prompts:
        session.turn(prompt, f"Done: {prompt}.")
    return box.stop(session)


def sync(*boxes):
    return [box.cli("sync", "--yes") for box in boxes][-1]


def push(box):
    """Under the user's own name."""
    for words in (["add", "-A"], ["commit", "--allow-empty", "-m", "Work"], ["push"]):
        assert box.run("git", *words).returncode == 0


def prompts(box):
    return sorted(said[0] for said in box.said())


def remember(box, text):
    return box.store / "notes" / f"{box.cli('remember', text).split()[2]}.md"


def notes(box):
    return sorted(path.read_text().rpartition("---\n")[2].strip() for path in box.store.glob("notes/**/*.md"))
