"""Commits, pushes, reverts and pull requests, from one step of a command line."""

from typing import NamedTuple

from recall.agents.entries import changed_file
from recall.agents.shell.files import UNNAMED, is_file_name, moved, removed
from recall.agents.shell.steps import Step
from recall.base.turn import COMMIT, MERGED, PULL_REQUEST, PUSH, REVERT, Entry

_COMMITTING = ("commit", "cherry-pick", "revert", "rebase")
_REWRITING = ("apply", "am", "merge", "rebase", "pull", "cherry-pick", "revert", "stash", "clean")
_HARMLESS = frozenset("--dry-run --check --stat --help --abort".split())
_HARMLESS_WITH = (("stash", "list"), ("stash", "show"), ("stash", "drop"), ("rm", "-n"), ("mv", "-n"), ("clean", "-n"))
_REFUSALS = ("fatal: ", "error: ")
_NOTHING_STAGED = ("nothing to commit", "no changes added to commit", "nothing added to commit")
_FAILURES = ("...Failed", "hook exited", "script failed", "Aborting commit", "rejected]", "not mergeable", "GraphQL: ")
_NO_BRANCH_PUSHED = ("rejected]", "[new tag]", "-> origin/", "-> FETCH_HEAD")


class GitCall(NamedTuple):
    step: Step  # without git's own options
    steps: list[Step]  # the whole line
    output: str  # of the whole line
    is_certain: bool  # the line's exit status shows that the step succeeded
    has_run: bool  # to its end, and the shell shows no sign that it failed

    @property
    def lines(self) -> list[str]:
        return self.output.split("\n")

    @property
    def has_succeeded(self) -> bool:
        """Whether the exit status shows success, or the step ran and the output has no error message."""
        is_refused = any(line.startswith(_REFUSALS) or any(mark in line for mark in _FAILURES) for line in self.lines)
        return self.is_certain or (self.has_run and not is_refused)


def git_effects(call: GitCall) -> tuple[list[Entry], list[Entry]]:
    """Return the step's commits, pushes, reverts and pull requests, and the files that it changes."""
    step, arguments = call.step, call.step.arguments
    if not arguments or not _HARMLESS.isdisjoint(arguments[:3]) or tuple(arguments[:2]) in _HARMLESS_WITH:
        return [], []
    if step.program != "git":
        return _pull_requests(call), []
    verb, operands = arguments[0], step.operands[1:]
    if verb == "push":
        return _pushes(call), []
    if verb in ("rm", "mv"):
        is_done = "--cached" not in arguments and "fatal: " not in call.output
        changes = removed(operands) if verb == "rm" else moved(operands)
        return [], changes if is_done else []
    if verb == "merge" and "Merge made by" in call.output:
        return [Entry(COMMIT, _subject(step) or " ".join(["Merge", *operands]))], [UNNAMED]
    reverts, restored = _reverts(call, verb, operands)
    is_rewriting = verb in _REWRITING and "Already up to date" not in call.output
    commits = _commits(call) if verb in _COMMITTING else []
    return reverts + commits, [UNNAMED] if is_rewriting else restored


def _commits(call: GitCall) -> list[Entry]:
    subject, printed = _subject(call.step), _printed_commits(call.lines)
    if own := [commit for commit in printed if commit.text == subject]:
        return own[:1]
    is_quiet = not {"-q", "--quiet", "-qm", "-qam", "-aqm"}.isdisjoint(call.step.arguments)
    if printed and not is_quiet:
        subjects = set(map(_subject, call.steps))
        if others := [commit for commit in printed if commit.text not in subjects]:
            return others
    if call.step.arguments[0] != "commit":
        return []
    listed = [(word, rest) for word, _, rest in (line.strip().partition(" ") for line in call.lines) if _is_hash(word)]
    if subject and (found := next((word for word, rest in listed if rest.endswith(subject)), "")):
        return [Entry(COMMIT, subject, "", found[:12])]
    if not (call.has_succeeded or _went_on_to_push(call)) or _had_nothing_staged(call):
        return []
    if not subject and listed and any({"log", "show"} & {*step.arguments} for step in call.steps):
        return [Entry(COMMIT, listed[0][1], "", listed[0][0][:12])]
    return [Entry(COMMIT, subject)]


def _had_nothing_staged(call: GitCall) -> bool:
    """Whether the commit found nothing staged. Each `git status` on the line may print the same message."""
    statuses = sum(step.program == "git" and step.arguments == ["status"] for step in call.steps)
    return not call.is_certain and sum(line.startswith(_NOTHING_STAGED) for line in call.lines) > statuses


def _went_on_to_push(call: GitCall) -> bool:
    return call.step.then == "&&" and "failed to push" in call.output


def _printed_commits(lines: list[str]) -> list[Entry]:
    commits = []
    for line in lines:  # [main 1a2b3c4] The subject
        head, _, subject = line.partition("] ")
        branch, _, commit = head.rpartition(" ")
        if subject and branch.startswith("[") and _is_hash(commit):
            commits.append(Entry(COMMIT, subject.strip(), "", commit))
    return commits


def _subject(step: Step) -> str:
    """The first line of a commit's message; empty if that is not on the command line."""
    message = step.here_document
    for word, following in zip(step.arguments, [*step.arguments[1:], ""]):
        if word == "--message" or (word[:1] == "-" and word[1:].isalpha() and word.endswith("m")):
            message = following
            break
        if word.startswith(("--message=", "-m")):
            message = word.removeprefix("--message=").removeprefix("-m")
            break
    subject = message.strip().partition("\n")[0].strip()
    return "" if subject.startswith("$") else subject


def _pushes(call: GitCall) -> list[Entry]:
    if not {"--delete", "-d", "-n", "--tags"}.isdisjoint(call.step.arguments):
        return []
    # Such as "   dfba508..5934e02  main -> main". Those of a fetch go to "origin/main".
    updates = [line for line in call.output.partition("To ")[2].split("\n") if " -> " in line and line[0] in " *+!"]
    if pushed := [line for line in updates if not any(mark in line for mark in _NO_BRANCH_PUSHED)]:
        return [Entry(PUSH, line.partition(" -> ")[2].partition(" ")[0].strip()) for line in pushed]
    refspec = "".join(call.step.operands[2:3])
    branch = refspec.rpartition(":")[2].lstrip("+")
    if refspec.startswith(":") or not call.has_succeeded or any(f" -> {branch}" in line for line in updates):
        return []
    return [Entry(PUSH, "" if branch == "HEAD" or "$" in branch else branch)]


def _reverts(call: GitCall, verb: str, operands: list[str]) -> tuple[list[Entry], list[Entry]]:
    arguments = call.step.arguments
    if verb == "revert" and "--continue" not in arguments:
        is_done = call.has_succeeded or bool(_printed_commits(call.lines))
        return [Entry(REVERT, " ".join(operands))] if is_done else [], []
    if verb == "reset" and "--hard" in arguments and (call.has_succeeded or "HEAD is now at" in call.output):
        return [Entry(REVERT, f"back to {operands[0]}" if operands else "")], [UNNAMED]
    paths = _restored_paths(call, verb, operands) if call.has_succeeded else []
    is_conflict = not {"--ours", "--theirs"}.isdisjoint(arguments)
    reverts = [Entry(REVERT, " ".join(paths))] if paths and not is_conflict else []
    return reverts, list(map(changed_file, paths))


def _restored_paths(call: GitCall, verb: str, operands: list[str]) -> list[str]:
    arguments = call.step.arguments
    if verb not in ("checkout", "restore") or not {"-b", "-B", "--orphan"}.isdisjoint(arguments):
        return []
    if not {"--staged", "-S"}.isdisjoint(arguments) and {"--worktree", "-W"}.isdisjoint(arguments):
        return []
    if "--" in arguments:
        return arguments[arguments.index("--") + 1 :]
    if verb == "restore":
        return operands[1:] if "--source" in arguments or "-s" in arguments else operands
    # A branch can look like a file, as `release/1.x` does. Git says "Updated 1 path from the index" of a file.
    is_updated = any(line.startswith("Updated ") and " from " in line for line in call.lines)
    return [word for word in operands if word == "." or (is_updated and is_file_name(word))]


def _pull_requests(call: GitCall) -> list[Entry]:
    operands = call.step.operands
    if operands[:1] not in (["pr"], ["mr"]):
        return []
    address = pull_request_in(call.output)
    if operands[1:2] == ["create"]:
        return [Entry(PULL_REQUEST, address)] if address and "already exists" not in call.output else []
    if operands[1:2] != ["merge"] or "--auto" in call.step.arguments or not call.has_succeeded:
        return []
    named = "".join(operands[2:3])
    return [Entry(PULL_REQUEST, f"#{named}" if named.isdecimal() else pull_request_in(named) or address, MERGED)]


def pull_request_in(text: str) -> str:
    """The last URL of a pull request in the text; empty if there is none."""
    for word in reversed(text.replace('"', " ").split()):
        folder, _, number = word.rpartition("/")
        if word.startswith("https://") and folder.endswith(("/pull", "/merge_requests")) and number.isdecimal():
            return word
    return ""


def _is_hash(word: str) -> bool:
    return 7 <= len(word) <= 64 and not word.strip("0123456789abcdef")
