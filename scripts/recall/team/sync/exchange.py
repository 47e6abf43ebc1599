"""One sync: fetch the ref, take in what is new, and push what it lacks.

Taking in is done first and stands by itself, so a sync can stop anywhere and the next one goes on. A push succeeds only
if the ref is still as it was fetched; whoever loses that race begins again. A push adds a commit, except that a
forgetting replaces them all with one.
"""

from __future__ import annotations

import os
import random
import time
from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

from recall.base import Progress, files
from recall.base.errors import RecallError
from recall.base.file_lock import FileLock
from recall.base.ids import stable_id
from recall.capture.live import catch_up
from recall.git import mirror as git
from recall.git.commands import require_for_sync
from recall.git.mirror import GitFailed, Mirror
from recall.store import authors, last_sync
from recall.store.project import MIRRORS, Project
from recall.team.sync import corrections, forgettings, notes, remote, snapshot, state, turns
from recall.team.sync.snapshot import FORGOTTEN, WITHDRAWN, Snapshot, open_snapshot
from recall.team.sync.state import EVERYTHING, NOTES_ONLY, State, widest
from recall.team.sync.traffic import CORRECTION, NOTE, Outgoing, Traffic
from recall.upkeep import forget

_ATTEMPTS = 20  # each is lost only to somebody who has finished
_LOCK = "sync.lock"
_PATIENCE = 45  # seconds, for another sync, such as one in the background
_NOT_REWRITTEN = "The remote refused a force push, so what you have forgotten stays in its memory's earlier commits"
_ALLOW_REWRITE = "Allow force pushes to refs/recall/ there, or run `git push REMOTE :{}`. Then sync again."


class Request(NamedTuple):
    remote: str  # as the user gave it; empty for the usual one
    memory: str  # the name of the remote's memory, if the user gave one
    scope: str  # NOTES_ONLY or EVERYTHING
    answerer: str  # who can give git a password: see `transport`
    joins: Callable[[str, list[str]], str]  # asked, with the address, which of these memories is the project's, if any
    agrees: Callable[[str, Outgoing], bool]  # asked before the first push, with the remote's address
    agrees_ahead: Callable[[str], bool]  # asked instead if there is nothing to push yet
    progress: Progress


class CutShort(RecallError):
    def __init__(self) -> None:
        super().__init__("`recall forget` has cut this sync short", "Run `recall sync` again.")


class Outcome(NamedTuple):
    address: str
    outgoing: Outgoing
    is_held_back: bool = False  # since the user said no, or `outgoing` has leaks


def sync(project: Project, request: Request, arrived: Traffic) -> Outcome:
    """`arrived` is filled as the work goes, since it holds even if the push then fails."""
    if not (checkout := project.checkout):
        raise RecallError(f"{project.root} is not a git repository", "Syncing goes through git: run `git init` first.")
    if not project.backup:
        raise RecallError(f"{project.safe_folder} cannot be written", "Run `recall sync` outside the agent's sandbox.")
    require_for_sync(project.top)
    name = remote.chosen(checkout, request.remote)
    url = remote.url_of(checkout, name)
    if forget.was_cut_short(project):
        forget.finish(project)
    catch_up(project)
    files.make_folder(project.safe_folder)
    with FileLock(project.kept(_LOCK)).within(_PATIENCE):
        last = state.load(project, url)
        mirror = Mirror(project.kept(MIRRORS, stable_id(url)), checkout, name, url, request.answerer)
        if last.consent and not git.is_whole(mirror):  # `forget` deletes it
            last.has_forgotten = True
            state.save(project, url, last)
        git.prepare(mirror)
        last.is_joined |= bool(last.consent)  # 1.1.0 kept only the consent
        memory = request.memory or (last.name if last.is_joined else remote.find_memory(mirror, request.joins))
        if memory != last.name:
            last = State(memory)
        try:
            outcome = _until_pushed(project, mirror._replace(name=last.name), last, request, arrived)
        except (GitFailed, OSError) as failure:
            if os.path.isdir(mirror.folder):
                raise
            raise CutShort from failure
        if not outcome.is_held_back:
            _note_success(project, url, request, outcome.address)
    before = remote.remembered(checkout)
    # Sending the team some notes must not turn the next plain sync away from a private remote.
    if request.remote and not outcome.is_held_back and not (before and request.scope == NOTES_ONLY):
        remote.remember(checkout, name)
        if before not in ("", name):
            outcome.outgoing.remarks.append(f"From now on, `recall sync` goes to {outcome.address}.")
    return outcome


def _note_arrival(project: Project, arrived: Traffic) -> None:
    kinds = {last_sync.NOTES: NOTE, last_sync.CORRECTIONS: CORRECTION}
    sessions = [turn.session for turn in sorted(arrived.turns.values(), key=lambda turn: turn.time)]
    if news := [*dict.fromkeys(sessions), *(name for name, kind in kinds.items() if arrived.others[kind])]:
        last_sync.note_arrival(project, news)


def _note_success(project: Project, url: str, request: Request, address: str) -> None:
    last = state.load(project, url)
    if widest(last.consent, last.ahead) not in (request.scope, EVERYTHING) and request.agrees_ahead(address):
        last.ahead = request.scope
    last.taken, last.address = widest(last.taken, request.scope), address
    state.save(project, url, last)
    last_sync.note_success(project)


def _until_pushed(project: Project, mirror: Mirror, last: State, request: Request, arrived: Traffic) -> Outcome:
    address, commit = mirror.address, git.fetch(mirror)
    for _ in range(_ATTEMPTS):
        fetched = open_snapshot(mirror, commit)
        pushes, mark = fetched.serial()
        is_replaced = last.is_joined and (not commit or mark != last.mark or pushes < last.pushes)
        if is_replaced and (last.consent or last.ahead):
            # It was deleted or set back, and with it went the list of what other clones have forgotten.
            last = State(last.name, is_joined=True, is_replaced=True, told=last.told)
        outgoing = _merge(project, fetched, last, request, arrived)
        _note_arrival(project, arrived)
        _purge(project, fetched, last)
        if outgoing.changes or last.owes_rewrite:
            if not authors.own_author(project):
                raise RecallError(
                    "Git does not know who you are, and all that is sent bears its author's name",
                    "Set user.name and user.email with `git config`.",
                )
            if outgoing.leaks or not (last.consent in (request.scope, EVERYTHING) or request.agrees(address, outgoing)):
                return Outcome(address, outgoing, is_held_back=True)
            last.consent = widest(last.consent, request.scope)
            try:
                fetched = open_snapshot(mirror, _push(project, fetched, last, outgoing))
            except GitFailed as failure:
                time.sleep(random.uniform(0.1, 0.5))  # the winner may be in the middle of its push
                commit = git.fetch(mirror)
                if commit == fetched.commit and not failure.is_other_hash:
                    raise
                continue
        last.bases.update(outgoing.bases)
        if request.scope == EVERYTHING:
            last.checksums, last.has_forgotten = outgoing.checksums, False
            read = set(fetched.paths(snapshot.HISTORY)) - arrived.waiting
            last.sessions = {path: fetched.blobs[path].id for path in read}
        _purge(project, fetched, last)
        return Outcome(address, outgoing)
    raise RecallError("Others keep pushing to the remote's memory", "Nothing is lost; run `recall sync` again.")


def _merge(project: Project, fetched: Snapshot, last: State, request: Request, arrived: Traffic) -> Outgoing:
    """Take in what the remote has, and return what it lacks. Forgettings go first, in any scope."""
    outgoing = Outgoing(is_repeat=last.is_replaced and not last.consent)
    forgotten = forgettings.exchange(project, fetched, last, arrived, outgoing)
    if fetched.refused:
        outgoing.remarks.append(f"Passed over files that are not Recall's, such as {fetched.refused[0][:80]}.")
    sessions = turns.take(project, fetched, last, arrived, request.progress) if request.scope == EVERYTHING else set()
    notes.exchange(project, fetched, last, forgotten, arrived, outgoing)
    if request.scope == EVERYTHING:
        corrections.exchange(project, fetched, last, forgotten, arrived, outgoing)
        turns.give(project, fetched, last, sessions, forgotten, outgoing, request.progress)
    return outgoing


def _push(project: Project, fetched: Snapshot, last: State, outgoing: Outgoing) -> str:
    """Returns the ref's new commit. If the remote will not give up its history, the forgetting still goes on top."""
    is_forgetting = outgoing.is_forgetting or (last.has_forgotten and bool(outgoing.withdrawn))
    if not fetched.commit or not (is_forgetting or last.owes_rewrite):
        return _push_commit(project, fetched, outgoing, parent=fetched.commit)
    try:
        commit = _push_commit(project, fetched, outgoing, parent="")
    except GitFailed as failure:
        if failure.is_offline or git.fetch(fetched.mirror) != fetched.commit:
            raise
        remedy = _ALLOW_REWRITE.format(fetched.mirror.ref)
        # If nothing leaves the ref now, and nothing has before, what was forgotten was never there.
        if is_forgetting and (WITHDRAWN in fetched.blobs or (fetched.blobs.keys() - {FORGOTTEN}) & {*outgoing.changes}):
            outgoing.refusal = RecallError(_NOT_REWRITTEN, f"{remedy} Git said:\n{failure.said}")
            last.owes_rewrite = True
            state.save(project, fetched.mirror.url, last)
        elif last.owes_rewrite:
            outgoing.remarks.append(f"{_NOT_REWRITTEN}. {remedy}")
        return _push_commit(project, fetched, outgoing, parent=fetched.commit) if outgoing.changes else fetched.commit
    last.owes_rewrite = False
    return commit


def _push_commit(project: Project, fetched: Snapshot, outgoing: Outgoing, *, parent: str) -> str:
    pushes, mark = fetched.serial()
    own = {
        snapshot.FORMAT: b"%d\n" % snapshot.VERSION,
        snapshot.SERIAL: f"{pushes + 1} {mark if fetched.commit else os.urandom(6).hex()}\n".encode(),
    }
    if outgoing.withdrawn:
        own[WITHDRAWN] = snapshot.as_list({*fetched.lines(WITHDRAWN), *outgoing.withdrawn})
    kept = {path: blob for path, blob in fetched.blobs.items() if path not in own and path not in outgoing.changes}
    written = ((path, content) for path, content in chain(own.items(), outgoing.changes.items()) if content is not None)
    commit = git.commit(fetched.mirror, parent, kept, written, authors.own_author(project))
    git.push(fetched.mirror, commit, over=fetched.commit)
    return commit


def _purge(project: Project, fetched: Snapshot, last: State) -> None:
    """Clear the mirror of what has been forgotten or deleted since it was last cleared, and save the state."""
    listed = " ".join(blob.id for path, blob in fetched.blobs.items() if path in (FORGOTTEN, WITHDRAWN))
    git.tidy(fetched.mirror, wholly=listed != last.purged)
    last.purged, last.is_joined = listed, last.is_joined or bool(fetched.commit)
    last.pushes, last.mark = fetched.serial()
    state.save(project, fetched.mirror.url, last)
