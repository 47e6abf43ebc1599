"""Sessions that really edit and commit, with git's clock kept in step with the transcript's."""

import json


class Story:
    """One session. Each method returns self, and `end` records it."""

    def __init__(self, box, start, branch="main", session=None):
        self.box, self.talk = box, box.session(session, start=start, branch=branch)

    def ask(self, prompt):
        self.talk.prompt(prompt)
        return self

    def say(self, reply):
        self.talk.reply(reply)
        return self

    def write(self, path, *lines):
        append(self.box, path, *lines)
        self.talk.edit(path)
        return self

    def run(self, command, output="", *, is_error=False):
        self.talk.bash(command, output, is_error=is_error)
        return self

    def switch(self, branch):
        self.box.git("checkout", "-qB", branch)
        self.talk.branch = branch
        return self

    def commit(self, subject, *paths):
        self.id = commit(self.box, subject, self.talk.rows[-1]["timestamp"], *paths)
        return self.run(f'git commit -m "{subject}"', f"[{self.talk.branch} {self.id[:7]}] {subject}")

    def open_pull_request(self, number):
        return self.run("gh pr create --fill", f"https://github.com/example/shop/pull/{number}")

    def end(self):
        self.box.cli("import", self.talk.path)
        return self

    @property
    def session(self):
        return self.talk.session


def append(box, path, *lines):
    (box.project / path).parent.mkdir(parents=True, exist_ok=True)
    with (box.project / path).open("a", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)


def git_at(box, time, *words):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{time[:19]}Z")
    done = box.run("git", *identity, *words, env=dates)
    assert done.returncode == 0, done.stdout + done.stderr
    return box.git("rev-parse", "HEAD").strip()


def commit(box, message, time, *paths):
    box.git("add", "--", *(paths or ["."]))
    return git_at(box, time, "commit", "-qm", message)


def squash(box, branch, message, time):
    box.git("checkout", "-q", "main")
    box.git("merge", "-q", "--squash", branch)
    box.git("branch", "-qD", branch)
    return commit(box, message, time)


def why(box, target, *options):
    return json.loads(box.cli("why", target, "--json", *options))


def found(box, target):
    return [(each["session"], each["found_by"]) for each in why(box, target)["reasons"]]


def retries(box, start="2026-08-03T09:00:00", branch="main", **options):
    story = Story(box, start, **options).switch(branch)
    story.ask("Make uploads survive a flaky network, but never retry more than three times")
    story.write("upload.py", "MOST_ATTEMPTS = 3", "BACKOFF_SECONDS = 2")
    story.say("Uploads now retry with backoff. The provider bans an address after five failures.")
    return story.ask("commit it").commit("Retry failed uploads with backoff").say("Committed.")
