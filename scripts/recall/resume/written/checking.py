"""Telling a handoff from any other reply, and marking the names in it that the record and repository lack."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Sequence
from functools import cached_property

from recall.agents.shell.programs import RUNNERS
from recall.base.errors import RecallError
from recall.base.fence import TAG
from recall.base.turn import COMMAND, Turn, entries
from recall.digest.written import GOAL, STATE, text_of
from recall.git.commands import run
from recall.resume.written.reply import read_reply
from recall.resume.written.request import REQUEST
from recall.store.project import Project
from recall.text.lines import one_line

UNKNOWN = " [not in the record]"

_MOST_CHARS = 8000  # four times what is asked for
_LEAST_HEADINGS = 4  # a model may leave out an empty one; with fewer, its reply was cut off
_COMMIT = r"(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,64}"
_FILE = r"[\w@.-]*\w\.[A-Za-z]\w{0,5}"
_NAMED = rf"(?a)`([^`\n]+)`|(?<![\w/.:@#-])({_COMMIT}|\.?[a-z][\w-]*/(?:[\w.@-]+/)*{_FILE})(?![\w/-])"


class NoHandoff(RecallError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"No handoff was kept: {cause}", "The next session is given the one that Recall had.")


def checked(reply: str, project: Project, turns: Sequence[Turn]) -> str:
    """The reply in the form in which it is stored. An error or a refusal does not have the headings."""
    answer = reply.rpartition("</think>")[2].partition("<think>")[0].strip()
    asked = REQUEST.split("\n")  # a small model may copy it
    sections = {name: [each for each in own if each not in asked] for name, own in read_reply(answer).items()}
    if not answer:
        raise NoHandoff("the model's reply was empty")
    if f"<{TAG}>" in answer or len(text_of(sections)) > _MOST_CHARS:
        raise NoHandoff(f"the model's reply repeats its input, or has over {_MOST_CHARS:,} characters")
    if not (sections.get(GOAL) and sections.get(STATE)):
        raise NoHandoff(f"the model's reply has no goal and state. It begins “{one_line(answer, 100)}”")
    if len(sections) < _LEAST_HEADINGS:
        raise NoHandoff(f"the model's reply breaks off after “{one_line(answer[-60:], 60)}”")
    return re.sub(_NAMED, _Known(project, turns).marked, text_of(sections).replace(UNKNOWN, ""))


class _Known:
    def __init__(self, project: Project, turns: Sequence[Turn]) -> None:
        self._project = project
        self._text = " ".join(f"{entry.text} {entry.detail} {turn.branch}" for turn in turns for entry in turn.entries)
        self._commands = [each.text for each, _ in entries(turns, COMMAND)]

    def marked(self, found: re.Match[str]) -> str:
        return found[0] if self._is_known((found[1] or found[2]).strip()) else found[0] + UNKNOWN

    def _is_known(self, name: str) -> bool:
        """True also for anything but a commit, a path or a command, such as an identifier, which cannot be checked."""
        words, top = [word for word in name.split() if word not in ("…", "...")], self._project.top
        if not words or self._is_said(" ".join(words)):
            return True
        if words[1:]:
            return any(all(word in each for word in words) for each in self._commands) or not self._is_command(words)
        if re.fullmatch(_COMMIT, name):
            return name[:7] in self._text or bool(run(top, "rev-parse", "--quiet", "--verify", f"{name}^{{commit}}"))
        path = name.partition(":")[0].removeprefix("./")
        if not re.fullmatch(rf"(?:[\w.@~-]*/)*(?:{_FILE})?", path) or self._is_said(path):
            return True
        is_file_name = "/" in path or os.path.splitext(path)[1] in self._suffixes  # and not `order.total`
        is_there = os.path.exists(os.path.join(top, os.path.expanduser(path))) or f"/{path}" in self._tracked
        return is_there or not is_file_name

    def _is_said(self, text: str) -> bool:
        return bool(re.search(rf"(?a)(?<!\w){re.escape(text)}", self._text))

    def _is_command(self, words: list[str]) -> bool:
        programs = {*RUNNERS, *(each.partition(" ")[0] for each in self._commands)}
        has_option = any(re.match(r"--?[a-z]", word) for word in words[1:])
        return has_option or words[0] in programs or words[0].startswith("./") or bool(shutil.which(words[0]))

    @cached_property
    def _tracked(self) -> str:
        return "".join(f"/{path}\n" for path in run(self._project.top, "ls-files") or ())

    @cached_property
    def _suffixes(self) -> set[str]:
        """Of the files that the project has, or that the record names with a folder."""
        return set(re.findall(r"/[\w.-]+(\.\w+)\b", f"{self._tracked} {self._text}"))
