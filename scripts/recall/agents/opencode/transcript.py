"""Cutting opencode's messages into turns. They are the same in its plugin, its exports and its database."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import takewhile

from recall.agents.entries import INTERRUPTION, Entries, TurnList
from recall.agents.json_rows import Row, object_at, objects_at, parse_object, path_at, text_at, time_at
from recall.agents.opencode import NAME, version2
from recall.agents.opencode.parts import USER_SHELL, add_parts, is_finished, is_quoted
from recall.agents.protocol import RawTurn
from recall.agents.speakers import from_user
from recall.base import files
from recall.base.errors import RecallError
from recall.base.ids import stable_id
from recall.base.turn import TITLE, last_reply

_OWN_COMMANDS = ("/recall-", "/recall:")
_SKILL_FOLDER = "\nBase directory for this skill: "
_NUDGE: Row = {"info": {}}  # stands among the steps for a message that a plugin has marked as its own
_UNTITLED = "New session - "


def read_turns(path: str, offset: int = 0) -> Iterator[RawTurn]:
    """The turns of a file that `opencode export` wrote, which is read whole."""
    return turns_of(*read_export(path))


def read_export(path: str) -> tuple[Row, list[Row]]:
    """The session and the messages in a file that `opencode export` wrote, or in a list that its API gave."""
    with open(path, "rb") as stream:
        text = files.decode(stream.read(), path)  # PowerShell redirects in UTF-16
    if text.lstrip().startswith("[") and (messages := objects_at(parse_object(f'{{"all": {text}}}'), "all")):
        return _session_of(messages), messages
    export = parse_object(text[text.find("{") :])  # some versions print a line of their own first
    if not isinstance(export.get("messages"), list):
        raise RecallError(f"{path} is not a whole export", "Export it again, straight to a file: a pipe cuts it short.")
    info, messages = object_at(export, "info"), objects_at(export, "messages")
    if "location" in info:
        info = version2.session_info(info)
        return info, list(version2.messages_of(info, messages))
    return info, messages


def _session_of(messages: list[Row]) -> Row:
    abouts = [object_at(message, "info") for message in messages]
    folder = next(filter(None, (text_at(object_at(about, "path"), "cwd") for about in abouts)), "")
    return {"id": text_at(abouts[0], "sessionID"), "directory": folder, "time": abouts[0].get("time")}


def turns_of(info: Row, messages: Iterable[Row]) -> Iterator[RawTurn]:
    """The turns of the session `info`. The caller must skip a subagent's session, which has a `parentID`."""
    found = TurnList(NAME, text_at(info, "id"), path_at(info, "directory"))
    # `/undo` only notes where the undone turns begin. The next prompt deletes them.
    undone_from, is_undone = text_at(object_at(info, "revert"), "messageID"), False
    # In 1.x, `opencode run` forbids questions, since nobody is there to answer.
    rules = objects_at(info, "permission")
    is_scripted = any((rule.get("permission"), rule.get("action")) == ("question", "deny") for rule in rules)
    muted_replies = {}
    for opening, prompt, steps, is_over in _exchanges(messages):
        key, time = text_at(opening, "id"), time_at(object_at(opening, "time"), "created")
        is_scripted |= not found.turns and opening.get("is_quoted") is True
        is_undone |= bool(key) and key == undone_from
        turn = found.open(key, time, said=from_user(_skill_call(prompt)))
        turn.id = stable_id(NAME, time or key, str(len(prompt)))  # a fork gives new ids, and keeps the times
        turn.is_scripted |= is_scripted
        turn.is_undone = is_undone
        _add_steps(turn, steps, found.folder, is_over)
        if prompt.startswith(_OWN_COMMANDS):
            muted_replies[turn] = last_reply(tuple(turn.items))
            turn.items.clear()
    standing, title = [turn for turn in found.turns if turn.items and not turn.is_undone], text_at(info, "title")
    if standing and not title.strip().startswith(_UNTITLED):
        standing[-1].add_text(TITLE, title)
    for turn, raw in zip(found.turns, found.raw_turns()):
        yield raw._replace(prompt_id=turn.key, is_complete_list=True, muted_reply=muted_replies.get(turn, ""))


def _exchanges(messages: Iterable[Row]) -> Iterator[tuple[Row, str, list[Row], bool]]:
    """The message that opens a turn, its words, the model's steps, and whether the model has since moved on.

    A message typed while the model works is stored at once, so it does not show that the step before it is over.
    """
    pending: list[tuple[Row, str, list[Row]]] = []
    will_repeat = is_compacted = False
    for message in messages:
        if not isinstance(message, dict):
            continue
        about, parts = object_at(message, "info"), objects_at(message, "parts")
        if about.get("role") == "user":
            words = _typed_words(parts)
            is_repeat = will_repeat and bool(pending) and words == pending[-1][1]
            if not is_repeat and (words or any(part.get("text") == USER_SHELL for part in parts)):
                pending.append((about, words, []))
            elif not words and pending and not is_compacted and _is_nudge(parts, pending[-1][2]):
                pending[-1][2].append(_NUDGE)
            # After a compaction that an overflow forced, the client sends the prompt again.
            will_repeat = any(part.get("overflow") is True for part in parts)
            is_compacted = any(part.get("type") == "compaction" for part in parts)
        elif about.get("role") == "assistant" and about.get("summary") is not True:
            pending = pending or [(about, "", [])]
            while len(pending) > 1:
                yield (*pending.pop(0), True)
            pending[0][2].append(message)
    for exchange in pending:
        yield (*exchange, False)


def _is_nudge(parts: list[Row], steps: list[Row]) -> bool:
    """Whether a message that the client or a plugin has marked as its own comes after the model has stopped."""
    last = steps[-1] if steps else {}
    is_over = "completed" in object_at(object_at(last, "info"), "time")
    has_stopped = is_over and all(part.get("type") != "tool" for part in objects_at(last, "parts"))
    return has_stopped and any(part.get("synthetic") for part in parts)


def _typed_words(parts: list[Row]) -> str:
    own = [part for part in parts if not part.get("synthetic") and not part.get("ignored")]
    words = "\n".join(_words_of(part) for part in own if part.get("type") == "text").strip()
    if is_quoted(words):
        return words[1:-1].replace('\\"', '"')
    return words or next(filter(None, map(_placeholder, own)), "")


def _skill_call(prompt: str) -> str:
    """`/name arguments` for a prompt that holds a skill's whole text; any other prompt as it is."""
    _, found, rest = prompt.rpartition(_SKILL_FOLDER)
    folder, _, rest = rest.partition("\n")
    if not (found and rest.startswith("Relative paths in this skill")):
        return prompt
    name = folder.strip().replace("\\", "/").rstrip("/").rpartition("/")[2]
    return " ".join(filter(None, (f"/{name}", rest.partition("\n")[2].strip())))


def _words_of(part: Row) -> str:
    """A part's text or, for a custom command, what was typed: the shim stores that beside the template."""
    return text_at(object_at(part, "metadata"), "typed") or text_at(part, "text")


def _placeholder(part: Row) -> str:
    """The prompt that is recorded for a message without text."""
    if part.get("type") == "subtask":
        return f"/{text_at(part, 'command')}" if text_at(part, "command") else text_at(part, "prompt")
    return "[image]" if text_at(part, "mime").startswith("image/") else ""


def _add_steps(entries: Entries, steps: list[Row], folder: str, is_over: bool) -> None:
    for step in steps:
        about, parts = object_at(step, "info"), objects_at(step, "parts")
        error = object_at(about, "error")
        if step is steps[-1] and not (is_over or error or object_at(about, "time").get("completed")):
            # Calls finish in any order, and an entry must never come to stand before one that is recorded.
            parts = list(takewhile(is_finished, parts))
        if step is _NUDGE:
            entries.add_nudge()
        add_parts(entries, parts, folder)
        if error.get("name") == "MessageAbortedError":
            entries.add(INTERRUPTION)
        elif error:
            entries.add_error(text_at(object_at(error, "data"), "message") or text_at(error, "name"))
