"""Asking the user's model to suggest notes from each session's handoff. Only those that quote the history are kept."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import NamedTuple

from recall.base import Progress, files
from recall.base.errors import RecallError
from recall.base.fence import fence
from recall.base.ids import stable_id
from recall.base.turn import PROSE_KINDS, Entry, Turn
from recall.capture.sanitize import scrub
from recall.digest.compose import compose
from recall.history.read import own_sessions, session_turns
from recall.notes import inbox
from recall.notes.inbox import INBOX, Suggestion
from recall.notes.learning.model_command import Failed, Model, OutOfBudget
from recall.notes.note import TYPES
from recall.store import exclusions
from recall.store.opening import locked
from recall.store.project import Project
from recall.text.wording import wording

_READ = f"{INBOX}/read"  # a key for each session that the model has read; it changes as the session grows
_MOST_NOTES = 5
_LONGEST_TEXT = 600
_FEWEST_QUOTED_WORDS = 3
_MOST_FAILURES_IN_A_ROW = 3
_MOST_OPENINGS = 200  # brackets that are tried as the start of the JSON

_TASK = f"""\
Below is a summary of one session between a programmer and a coding agent. List what will still be true and useful in \
months: the user's standing preferences, decisions with their reasons, lessons that cost time, and facts that the code \
does not show. Leave out progress, plans and anything that concerns one task only. Most sessions hold nothing of the \
kind, and none more than {_MOST_NOTES}. Use no tools.

Answer with JSON and nothing else, in this form:
{{"notes": [{{"type": "preference, decision, lesson or fact", "text": "one or two sentences that make sense alone", \
"quote": "the words of the summary that show it, copied exactly from a single line"}}]}}
If there is nothing, answer {{"notes": []}}"""


class Outcome(NamedTuple):
    added: tuple[Suggestion, ...] = ()
    read: int = 0  # sessions
    left: int = 0  # sessions that the budget did not reach
    misquoted: int = 0  # proposals whose quote is not in the history
    failures: tuple[str, ...] = ()


def propose(project: Project, model: Model, progress: Progress) -> Outcome:
    """Ask about each unread session, latest first. Results are stored at once, so a run can stop at any point."""
    unread = _unread_sessions(project)
    outcome, failures_in_a_row = Outcome(), 0
    for done, session in enumerate(unread):
        progress(done, len(unread))
        try:
            added, misquoted = _read_session(project, model, session)
        except OutOfBudget:
            return outcome._replace(left=len(unread) - done)
        except Failed as failure:
            outcome = outcome._replace(failures=(*outcome.failures, str(failure)))
            failures_in_a_row += 1
            if failures_in_a_row == _MOST_FAILURES_IN_A_ROW:
                cause = f"The model command failed on {failures_in_a_row} sessions in a row: {failure}"
                raise RecallError(cause, "Try it by hand; `recall learn` goes on from here.") from failure
            continue
        failures_in_a_row = 0
        outcome = outcome._replace(
            added=(*outcome.added, *added), read=outcome.read + 1, misquoted=outcome.misquoted + misquoted
        )
    return outcome


def _unread_sessions(project: Project) -> list[str]:
    read = set(files.skim(files.read(project.path(_READ))).split())
    unread = [
        (turns[-1].time, turns[-1].session) for turns in own_sessions(project) if turns and _key(turns) not in read
    ]
    return [session for _, session in sorted(unread, reverse=True)]


def _key(turns: list[Turn]) -> str:
    return stable_id(turns[-1].session, turns[-1].id, str(len(turns[-1].entries)))


def _read_session(project: Project, model: Model, session: str) -> tuple[list[Suggestion], int]:
    turns = session_turns(project, session)
    if not turns:
        return [], 0
    # Redacted whatever the settings say of the disk, since the model may be far away.
    settings = project.settings._replace(redact=True)

    def scrub_entry(entry: Entry) -> Entry:
        return entry._replace(text=scrub(entry.text, settings), detail=scrub(entry.detail, settings))

    scrubbed = [turn._replace(entries=tuple(map(scrub_entry, turn.entries))) for turn in turns]
    proposals = _ask(model, f"{_TASK}\n\n{fence(scrub(compose(scrubbed, settings), settings))}\n")
    with locked(project):
        quoted = list(_quoting(proposals, session_turns(project, session)))  # some may have been forgotten meanwhile
        added = inbox.offer(project, quoted)
        inbox.make_folder(project)
        exclusions.extend_list(project.path(_READ), [_key(turns)])
    return added, len(proposals) - len(quoted)


def _ask(model: Model, prompt: str) -> list[Suggestion]:
    try:
        return _parse(model.ask(prompt))
    except Failed as failure:
        complaint = f"The last answer could not be used: {failure}. Answer with the JSON only."
        return _parse(model.ask(f"{prompt}\n{complaint}\n"))


def _parse(answer: str) -> list[Suggestion]:
    notes = _find_notes(answer)
    for note in notes:
        if not isinstance(note, dict) or not all(isinstance(note.get(key), str) for key in ("type", "text", "quote")):
            raise Failed('a note lacked its "type", "text" or "quote"')
        if note["type"].lower() not in TYPES or not 0 < len(note["text"].strip()) <= _LONGEST_TEXT:
            raise Failed(f'a note had an unknown "type", or a "text" that was empty or over {_LONGEST_TEXT} characters')
    return [Suggestion(note["text"], note["type"].lower(), note["quote"]) for note in notes[:_MOST_NOTES]]


def _find_notes(answer: str) -> list[dict[str, str]]:
    """The last such object in the answer: models think aloud first, and wrap JSON in prose and code fences."""
    start = len(answer)
    for _ in range(_MOST_OPENINGS):
        start = answer.rfind("{", 0, start)
        if start < 0:
            break
        try:
            found, _ = json.JSONDecoder(strict=False).raw_decode(answer, start)
        except (ValueError, RecursionError):
            continue
        if isinstance(notes := found.get("notes"), list):
            return notes
    raise Failed('its answer held no JSON object with a list of "notes"')


def _quoting(proposals: list[Suggestion], turns: list[Turn]) -> Iterator[Suggestion]:
    """The proposals whose quote is in the turns. Only words are compared, since the handoff drops formatting."""
    said = [(turn, f" {wording(entry.text)} ") for turn in turns for entry in turn.entries if entry.kind in PROSE_KINDS]
    for proposal in proposals:
        quoted = wording(proposal.quote)
        turn = next((turn for turn, words in said if f" {quoted} " in words), None)
        if turn and len(quoted.split()) >= _FEWEST_QUOTED_WORDS:
            yield proposal._replace(origin="proposed by your model", sources=(turn.id,), created=turn.time)
