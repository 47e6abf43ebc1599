"""Forgettings on their way in and out. They are ids and times, each signed by who forgot.

Nobody passes on a forgetting of what is another's, and nobody obeys another's forgetting of what is their own. The
lines of a ref in format 1 are unsigned. They count as another's, and are passed on as they are.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache, partial

from recall.base import clock
from recall.base.ids import stable_id
from recall.history.backup import saved_notes
from recall.history.blocks import read_block, write_block
from recall.history.scan import without_summaries
from recall.history.write import open_catalog
from recall.store import authors, exclusions
from recall.store.opening import locked
from recall.store.project import FORGOTTEN, FORGOTTEN_HERE, Project
from recall.team.sync import merge, snapshot
from recall.team.sync.snapshot import Snapshot, path_of_key
from recall.team.sync.state import State
from recall.team.sync.traffic import FORGETTING, Forgotten, Outgoing, Traffic
from recall.team.sync.turns import changed_paths
from recall.upkeep import forget, forget_plan, note_files

# An id, or a span of one session. One of all sessions would let a stranger stop the recording.
_LINE = r"[0-9a-f]{12}|[\d:.TZ-]{24}\+? [\d:.TZ-]{24} [0-9a-f]{12}"
_UNSIGNED = "forgotten-unsigned"  # those of the forgotten that a ref has named without an author


def exchange(project: Project, remote: Snapshot, state: State, arrived: Traffic, outgoing: Outgoing) -> Forgotten:
    """Carry out the ref's forgettings here, and put the user's into `outgoing`, with what they remove from the ref."""
    rows = {row for row in (text.partition("\t")[::2] for text in remote.lines(snapshot.FORGOTTEN)) if _is_due(row[0])}
    is_trusted = authors.trusted(project)
    own = frozenset(line for line, author in rows if author and is_trusted(author))
    unsigned = frozenset(line for line, author in rows if not author)
    named = frozenset(line for line, _ in rows)
    _obey(project, remote, state, own, named - own, arrived)

    here = _lines(project, FORGOTTEN)
    exclusions.secure(project, _UNSIGNED, sorted(unsigned & here))
    unsigned |= _lines(project, _UNSIGNED)
    only_here = _lines(project, FORGOTTEN_HERE)
    unsent = set(filter(_is_due, here - only_here - named))
    of_teammates = _drop_turns(project, remote, state, unsent, outgoing) if unsent else set()
    for path, key, is_own in _named_notes(project, remote, here, own | (unsent - of_teammates)):
        if not is_own:
            of_teammates |= unsent & {key}
            continue
        outgoing.changes[path] = None
        outgoing.others[FORGETTING] += 1
        unsent.add(key)
        if key in only_here:  # as `forget --all` left it in 1.1.0: it leaves the ref, but no other clone of the user's
            unsigned |= {key}
        else:  # an earlier state of a note that was written by hand has another key
            outgoing.withdrawn.add(merge.key(path))
    if of_teammates:
        with locked(project):
            exclusions.add(project, FORGOTTEN_HERE, sorted(of_teammates))
    if unsent := unsent - of_teammates - named:
        rows |= {(line, "" if line in unsigned else authors.own_author(project)) for line in unsent}
        outgoing.changes[snapshot.FORGOTTEN] = snapshot.as_list("\t".join(row).rstrip("\t") for row in rows)
    outgoing.is_forgetting = bool(outgoing.changes)
    return Forgotten(here | named | unsent, named | unsent, own | unsigned | unsent)


def _obey(
    project: Project, remote: Snapshot, state: State, own: frozenset[str], others: frozenset[str], arrived: Traffic
) -> None:
    news, obeyed = own - _lines(project, FORGOTTEN), stable_id(*sorted(others))
    if not news and (not others or obeyed == state.obeyed):
        return
    plan = forget_plan.for_lines(project, news, others)
    if news or plan.ids or plan.paths or plan.summarized:
        forget.carry_out(project, plan, keep_mirror=remote.mirror.folder)
        state.has_forgotten = True
    state.obeyed = obeyed
    arrived.others[FORGETTING] += len(plan.ids) + len(plan.notes)
    with locked(project):
        spared = sorted({place.header.turn.id for place in open_catalog(project).places_of(others)})
    remark = "Your turn {0} was forgotten in another clone. It stays here, unsynced; `recall forget {0}` removes it."
    arrived.remarks += state.untold(list(map(remark.format, spared)))


def _drop_turns(project: Project, remote: Snapshot, state: State, lines: set[str], outgoing: Outgoing) -> set[str]:
    """Take out of the ref what `lines` name of the user's. Returns those of them that name a teammate's instead.

    A session that lost a turn has changed here, or else is among the forgotten by the key of its titles.
    """
    listed, is_own = exclusions.parse(lines), lru_cache(None)(partial(authors.is_own, project))
    spans = {line: exclusions.parse([line]) for line in lines if line.startswith(exclusions.DAWN)}
    gone, of_teammates = set(), set()
    named = map(path_of_key, exclusions.load(project, FORGOTTEN).ids)
    for batch in remote.batches({*changed_paths(project, remote, state), *named}):
        for path, data in batch.items():
            kept = []
            for text, header in snapshot.headers(data):
                turn, summaries = header.turn, exclusions.summaries_key(header.turn.session)
                if not is_own(turn.author):
                    of_teammates |= lines & {turn.id, summaries, exclusions.gap(turn)}
                    of_teammates |= {line for line, span in spans.items() if span.covers(turn)}
                    kept.append(text)
                elif listed.covers(turn):
                    gone.add(turn.id)
                elif summaries in lines and (block := read_block(text)):
                    kept.append(write_block(without_summaries(block)))
                else:
                    kept.append(text)
            if b"\n".join(kept) != data:
                outgoing.changes[path] = b"\n".join(kept) or None
    outgoing.others[FORGETTING] += len(gone)
    return of_teammates


def _named_notes(
    project: Project, remote: Snapshot, keys: frozenset[str], turns: frozenset[str]
) -> Iterator[tuple[str, str, bool]]:
    """The ref's notes that have one of `keys` or were made from one of `turns`: path, key, and whether the user's."""
    for path, content in remote.contents(remote.paths(snapshot.NOTES)).items():
        if (key := saved_notes.note_key(path, content)) in keys or not turns.isdisjoint(note_files.sources(content)):
            yield path, key, note_files.is_own(project, content)


def _lines(project: Project, name: str) -> frozenset[str]:
    listed = exclusions.load(project, name)
    return listed.ids | {" ".join(span) for span in listed.spans}


def _is_due(line: str) -> bool:
    """Whether it is sound, and no span that would keep out what has not been said yet."""
    return bool(re.fullmatch(_LINE, line, re.ASCII)) and (" " not in line or line.split()[1] <= clock.now())
