"""Telling a handoff from any other reply, and marking the names in it that the record and repository lack."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import cached_property

from recall.agents.shell.programs import RUNNERS
from recall.base.errors import RecallError
from recall.base.fence import TAG
from recall.base.turn import COMMAND, Turn, entries
from recall.digest.written import GOAL, HEADINGS, STATE, sections_of
from recall.git.commands import run
from recall.store.project import Project
from recall.text.lines import one_line

UNKNOWN = " [not in the record]"

_MOST_CHARS = 8000  # four times what is asked for
_COMMIT = r"(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}"
_PATH = r"(?:[\w.@~-]*/)*[\w@.-]*\w\.[A-Za-z]\w{0,5}"
_NAMED = rf"`([^`]+)`|(?<![\w/.:@#-])({_COMMIT}|(?=[\w.@~-]*/){_PATH})(?![\w/-])"


class NoHandoff(RecallError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"No handoff was kept: {cause}", "The next session is given the timeline.")


def checked(reply: str, project: Project, turns: Sequence[Turn]) -> str:
    """The reply in the form in which it is stored. An error or a refusal does not have the headings."""
    answer = reply.rpartition("</think>")[2].strip()
    sections = sections_of(answer)
    if not answer:
        raise NoHandoff("the model's reply was empty")
    if len(answer) > _MOST_CHARS or f"<{TAG}>" in answer:
        raise NoHandoff(f"the model's reply repeats its input, or has over {_MOST_CHARS:,} characters")
    if not (sections.get(GOAL) and sections.get(STATE)):
        raise NoHandoff(f"the model's reply has no goal and state. It begins “{one_line(answer, 100)}”")
    known = _Known(project, turns)
    lines = []
    for heading in filter(sections.get, HEADINGS):
        items = (re.sub(_NAMED, known.marked, each.replace(UNKNOWN, "")) for each in sections[heading])
        lines += [f"## {heading}", *(f"- {item}" for item in items)]
    return "\n".join(lines)


class _Known:
    def __init__(self, project: Project, turns: Sequence[Turn]) -> None:
        self._project = project
        self._texts = [f"{entry.text} {entry.detail} {turn.branch}" for turn in turns for entry in turn.entries]
        self._programs = {"git", "gh", *RUNNERS, *(each.text.partition(" ")[0] for each, _ in entries(turns, COMMAND))}

    def marked(self, found: re.Match[str]) -> str:
        return found[0] if self._is_known((found[1] or found[2]).strip()) else found[0] + UNKNOWN

    def _is_known(self, name: str) -> bool:
        """True also for anything but a commit, a path or a command, such as an identifier, which cannot be checked."""
        words, top = [word for word in name.split() if word not in ("…", "...")], self._project.top
        if not words or any(all(word in text for word in words) for text in self._texts):
            return True
        if words[1:]:
            return words[0] not in self._programs and not words[0].startswith("./")
        if re.fullmatch(_COMMIT, name):
            is_longer = any(name[:7] in text for text in self._texts)
            return is_longer or bool(run(top, "rev-parse", "--quiet", "--verify", f"{name}^{{commit}}"))
        path = re.sub(r"(?::\d+(?:-\d+)?)+$", "", name).removeprefix("./")
        if not re.fullmatch(_PATH, path) or any(path in text for text in self._texts):
            return True
        is_file_name = "/" in path or os.path.splitext(path)[1] in self._suffixes  # and not `order.total`
        is_there = os.path.exists(os.path.join(top, os.path.expanduser(path))) or f"/{path}\n" in self._tracked
        return is_there or not is_file_name

    @cached_property
    def _tracked(self) -> str:
        return "".join(f"/{path}\n" for path in run(self._project.top, "ls-files") or ())

    @cached_property
    def _suffixes(self) -> set[str]:
        """Of the files that the project has, or that the record names with a folder."""
        return set(re.findall(r"/[\w.-]+(\.\w+)\b", " ".join([self._tracked, *self._texts])))
