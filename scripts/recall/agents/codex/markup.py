"""Telling what the user typed, and what the agent said, from the markup that Codex puts around both."""

from __future__ import annotations

import re

from recall.agents.json_rows import object_at, objects_at, parse_object, text_at
from recall.base.turn import ANSWER, Entry

# After the open tabs and mentioned files, which an editor or the desktop app adds.
_REQUEST_FOLLOWS = ("## My request for Codex:", "## My request:")
_ANSWERS_TAG = "send_user_message_question_reply"  # around the answers to questions that did not hold the model up
_EXPANSIONS = {
    "Review the current code changes (staged, unstaged, and untracked files)": "/review",
    "Review the code changes against the base branch '": "/review",
    "Review the code changes introduced by commit ": "/review",
    "Generate a file named AGENTS.md that serves as a contributor guide": "/init",
}
_IMPORT_MARK = "<EXTERNAL SESSION IMPORTED>"


def typed_words(text: str) -> str:
    text = text.strip()
    if text.startswith(("# ", "<")):
        text = next((text.partition(lead)[2].strip() for lead in _REQUEST_FOLLOWS if lead in text), text)
    return next((command for start, command in _EXPANSIONS.items() if text.startswith(start)), text)


def is_answer(words: str) -> bool:
    return words.startswith(f"<{_ANSWERS_TAG}>")


def answers_in(words: str) -> list[Entry]:
    if not is_answer(words):
        return []
    inner = words.removeprefix(f"<{_ANSWERS_TAG}>").removesuffix(f"</{_ANSWERS_TAG}>")
    given = parse_object(f'{{"replies": {inner}}}')
    replies = objects_at(given, "replies") or [object_at(given, "replies")]
    return [
        Entry(ANSWER, reply["answer"], "", text_at(reply, "question")) for reply in replies if text_at(reply, "answer")
    ]


def agent_words(text: str) -> str:
    """A reply without the desktop app's directives, such as `::git-push{…}`. A review's comments become bullets."""
    if "::" in text:
        text = re.sub(r"(?m)^::([a-z][a-z-]*)\{(.*)\}[ \t]*(\n|\Z)", _directive, text)
    text = text.partition("<oai-mem-citation>")[0].strip()
    return "" if text == _IMPORT_MARK else text


def _directive(found: re.Match[str]) -> str:
    if found[1] != "code-comment":
        return ""
    pairs = re.findall(r'\b(\w{1,20})=(?:"((?:[^"\\]|\\.)*)"|(\w+))', found[2])
    fields = {name: (quoted or bare).replace('\\"', '"') for name, quoted, bare in pairs}
    place = ":".join(filter(None, (fields.get("file"), fields.get("start"))))
    heading = f"{fields.get('title', '')} (`{place}`)" if place else fields.get("title", "")
    return f"- {heading}: {fields.get('body', '')}\n"
