"""Closing a step, striking a statement, taking either back, and leaving the next session a message or a thread."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from recall.base import clock
from recall.base.errors import RecallError, Unclear
from recall.base.ids import short_session
from recall.base.turn import Statement
from recall.capture.outside_turns import known_now
from recall.capture.sanitize import scrub
from recall.digest.rows import GOAL, NEXT_STEPS, NOW
from recall.digest.timeline import lines_of
from recall.resume import choice
from recall.resume.current import current
from recall.resume.handoff import ending
from recall.resume.knowhow import known
from recall.resume.reader import Reader
from recall.resume.repository import look_at
from recall.resume.thread import Thread
from recall.resume.threads import out_of_view
from recall.search.engine import search
from recall.store import corrections
from recall.store.corrections import APART, DONE, FINISHED, LEAD, NOTE, STRUCK, Correction, key_of
from recall.store.marks import upgraded
from recall.store.opening import locked
from recall.store.project import Project
from recall.text.similarity import are_near, topic
from recall.text.terms import analyse
from recall.text.wording import wording
from textrank import split_line

_MAX_MESSAGE_CHARS = 2000
_MOST_LISTED = 8
_FORGOTTEN = "(words that have been forgotten)"


def correct(project: Project, kind: str, words: str) -> tuple[str, list[str]]:
    """Mark the one statement that holds these words. Returns it, and others like it, which stay."""
    threads = current(project).threads
    if kind == DONE:
        return _close(project, threads, words)
    shown = [each for thread in threads for row in thread.rows for each in row.statements]
    shown += [Statement(fact.text, fact.turn) for fact in known.current_facts(project)]
    # Any of these may take the place of one that is struck.
    every = shown + _all_said(project, [session for thread in threads for session in thread.sessions])
    fitting = _fitting(shown, words) or _fitting(every, words)
    if not fitting:  # `resume` also gives the handoffs of older threads
        every = _all_said(project, [hit.session for hit in search([project], words, by_meaning=False, is_new=False)])
    chosen = _only(fitting or _fitting(every, words), words, "statement in a handoff")
    mark(project, STRUCK, [chosen])
    return chosen.text, _similar(chosen, every)


def markable(project: Project, thread: Thread | None, turn: str = "") -> dict[str, dict[str, Sequence[Statement]]]:
    """For each row of a handoff or of the know-how, and each fact alone, what `DONE` and `STRUCK` would mark.

    Of rows that read alike, it is the one from `turn`.
    """
    rows = {fact.text: [fact] for fact in known.current_facts(project)} | known.rows(known.opening_facts(project))
    marks: dict[str, dict[str, Sequence[Statement]]] = {
        line: {STRUCK: [Statement(fact.text, fact.turn) for fact in facts]} for line, facts in rows.items()
    }
    said = [each for each in (*ending(thread), *thread.rows) if each.statements] if thread else []
    for row in sorted(said, key=lambda each: each.statements[0].turn == turn):
        is_work = row.section in (NOW, NEXT_STEPS) or (row.section == GOAL and thread and not thread.is_done)
        marks[row.markdown] = dict.fromkeys((DONE, STRUCK) if is_work else (STRUCK,), row.statements)
    return marks


def mark(project: Project, kind: str, statements: Iterable[Statement]) -> str:
    """Returns the time that they share, by which `take_back` knows them."""
    time = clock.now()
    return _add(project, *(Correction(kind, each.text, each.turn, time, key_of(each.text)) for each in statements))


def finish(project: Project, thread: Thread) -> str:
    return _add(project, Correction(FINISHED, thread.moment, "", clock.now()))


def lead_with(project: Project, thread: Thread) -> None:
    """Have the next session start from this thread."""
    _add(project, Correction(LEAD, thread.moment, "", clock.now()))


def separate(project: Project, session: str) -> str:
    """Make the session a thread of its own."""
    return _add(project, Correction(APART, session, "", clock.now()))


def made(project: Project, threads: Sequence[Thread]) -> list[Correction]:
    """The user's own corrections as they would know them: a finished thread is done, and goes by its title."""
    found = []
    for each in corrections.load(project, DONE, STRUCK, FINISHED, APART):
        if each.kind == APART:
            each = each._replace(text=f"Session {short_session(each.text)}")
        elif each.kind == FINISHED:
            titles = (thread.title for thread in threads if thread.has_moment(each.text))
            each = each._replace(kind=DONE, text=next(titles, "An earlier thread"))
        found += [] if each.teammate else [each._replace(text=each.text or _FORGOTTEN)]
    return found


def take_back(project: Project, time: str) -> None:
    corrections.remove(project, lambda each: each.time == time and not each.teammate)
    current(project)


def undo(project: Project, kind: str, words: str) -> str:
    """Without words, the latest. Returns what stands again."""
    finished = {each.text.rpartition(" ")[0] for each in corrections.load(project, FINISHED) if kind == DONE}
    threads = [*current(project).threads, *(out_of_view(project, lambda each: each.id in finished) if finished else ())]
    own = [each for each in reversed(made(project, threads)) if each.kind == kind]
    if not own:
        raise RecallError(f"No line is marked {kind}", "There is nothing to take back.")
    words = next((thread.title for thread in threads if thread.is_done and thread.id == words), words)
    statements = [Statement(each.text, each.turn) for each in own]
    chosen = _only(_fitting(statements, words), words, f"line marked {kind}", statements) if words else statements[0]
    doomed = own[statements.index(chosen)]
    corrections.remove(
        project, lambda each: each.time == doomed.time and (each.kind == FINISHED or each.text in ("", doomed.text))
    )
    current(project)
    return doomed.text


def leave_note(project: Project, text: str) -> str:
    """Returns it as it was kept."""
    kept = scrub(text.strip(), project.settings, known=known_now(project))
    if len(kept) > _MAX_MESSAGE_CHARS:
        cause = f"That message has over {_MAX_MESSAGE_CHARS:,} characters"
        raise RecallError(cause, "Shorten it, or keep it with `recall remember`.")
    corrections.add(project, Correction(NOTE, kept, "", clock.now()))
    return kept


def withdraw(project: Project, kind: str) -> None:
    """The message, or the lead."""
    corrections.remove(project, lambda each: each.kind == kind)
    current(project)


def drop_forgotten_words(project: Project) -> None:
    """After a forgetting, a correction keeps its words only if its turn still has them."""
    if not project.exists or not corrections.load(project, DONE, STRUCK):
        return

    def checked(correction: Correction) -> Correction | None:
        if correction.kind not in (DONE, STRUCK):
            return correction
        turn = reader.turn(correction.turn)
        said = {word for entry in turn.entries for word in wording(" ".join(entry)).split()} if turn else set()
        if turn and said.issuperset(wording(correction.text).split()):
            return correction
        latest = upgraded(correction, turn) if turn else correction._replace(turn="")
        return corrections.without_words(latest) or latest

    with locked(project):
        reader = Reader(project)
        corrections.rewrite(project, checked)


def _add(project: Project, *new: Correction) -> str:
    corrections.add(project, *new)
    current(project)
    return new[0].time


def _close(project: Project, threads: Sequence[Thread], words: str) -> tuple[str, list[str]]:
    """A step, or else a whole thread by its title or id."""
    repository = look_at(project, threads)
    still_open = [thread for thread in threads if choice.why_open(thread, repository)]
    rows = (row for thread in still_open for row in thread.rows if row.section == NEXT_STEPS)
    steps = [each for row in rows for each in row.statements]
    titles = {Statement(f"{thread.title} (id {thread.id})", ""): thread for thread in still_open}
    chosen = _only(_fitting(steps, words) or _fitting(titles, words), words, "open step or thread", [*steps, *titles])
    if chosen in titles:
        finish(project, titles[chosen])
        return titles[chosen].title, []
    mark(project, DONE, [chosen])
    return chosen.text, _similar(chosen, steps)


def _all_said(project: Project, given: Iterable[str]) -> list[Statement]:
    """What the timelines of these sessions are chosen from."""
    if not (sessions := dict.fromkeys(filter(None, given))):
        return []
    with locked(project):
        reader = Reader(project)
        works = [reader.work(turns) for turns in map(reader.turns, sessions) if turns]
    return [line.statement for work in works for line in lines_of(work) if work.stands(line.statement)]


def _fitting(statements: Iterable[Statement], words: str) -> list[Statement]:
    """Each once: those that are these words, or else hold them all, or else hold those that tell something."""
    distinct = {key_of(each.text): each for each in statements}
    if key_of(words) in distinct:
        return [distinct[key_of(words)]]
    terms = set(analyse(words)[0].split())
    for wanted in filter(None, (terms, topic(words) | set(filter(str.isdigit, terms)))):
        if found := [each for each in distinct.values() if wanted <= set(" ".join(analyse(each.text)).split())]:
            return found
    return []


def _only(fitting: Sequence[Statement], words: str, noun: str, offered: Sequence[Statement] = ()) -> Statement:
    if len(fitting) == 1:
        return fitting[0]
    listed = [each.text for each in (fitting or offered)[:_MOST_LISTED]]
    if fitting:
        cause = f"{words[:80]!r} fits {len(fitting)} lines, so nothing was changed"
        raise Unclear(cause, "Give more words of one:", listed)
    cause = f"No {noun} holds {words[:80]!r}"
    raise Unclear(cause, "There are:", listed) if listed else RecallError(cause, "`recall show` prints the handoff.")


def _similar(chosen: Statement, statements: Iterable[Statement]) -> list[str]:
    others = {key_of(each.text): each.text for each in statements if are_near(topic(chosen.text), topic(each.text))}
    marked = set(map(key_of, (chosen.text, *split_line(chosen.text))))
    return [text for key, text in others.items() if key not in marked][:_MOST_LISTED]
