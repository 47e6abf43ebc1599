"""Adding to the history what it lacks of some turns. Use it with the store locked."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, partial
from itertools import islice
from zlib import crc32

from recall import RULES
from recall.agents.entries import is_scratch
from recall.agents.protocol import READER, RawTurn, in_conversation
from recall.base import clock
from recall.base.ids import stable_id
from recall.base.turn import INCOMING_KINDS, OPENING_KINDS, REPLY, Entry, Turn, last_reply, latest_titles
from recall.capture.elsewhere import OtherProjects, is_elsewhere
from recall.capture.known import known_after, with_known
from recall.capture.off_limits import OffLimits, note_excluded
from recall.capture.sanitize import path_bases, relative_folder, sanitize, scrub
from recall.capture.unrecorded import MAX_ENTRIES, counted, last_block, may_repeat_others, progress, screen
from recall.git.checkout import is_feature_branch
from recall.history.blocks import Block
from recall.history.scan import read_places
from recall.history.write import append_blocks, open_catalog
from recall.redact.conversation import with_questions
from recall.redact.scan import NOTHING_KNOWN, Known, hide_known
from recall.store import authors, exclusions, faults, sessions
from recall.store.project import FORGOTTEN, FROM_HOOKS, PAUSED, REMOVED, Project

_LOOK_BACK = 20  # blocks
_BATCH_CHARS = 500_000  # held in memory between writes


class Recorder:
    """Call `flush` after the last `add`."""

    def __init__(self, project: Project, *, is_import: bool = False) -> None:
        self.project = project
        self._catalog = open_catalog(project)
        self._exclusions = exclusions.load(project, PAUSED, FORGOTTEN)
        self._from_hooks = exclusions.load(project, FROM_HOOKS).ids
        self._removed = frozenset() if is_import else exclusions.load(project, REMOVED).ids
        self._is_import = is_import
        # Seeds each position's checksum, so that new readers, rules or exclusions have transcripts read from the start.
        self.stamp = crc32(b"%d %d %d" % (READER, RULES, len(self._exclusions.ids)))
        self._others = OtherProjects(project)
        self._off_limits = OffLimits(project)
        self._is_off = project.is_paused or not project.settings.capture_history
        self._withheld: list[str] = []
        self._forks: dict[str, Turn] = {}  # by session: the last turn that it inherited
        self._excluded_session = ""  # the session of the last turn given, if that turn was excluded
        self._blocks: list[Block] = []
        self._last_unwritten: dict[str, Block] = {}
        self._unwritten_chars = 0
        self._titled: dict[str, list[Turn]] = {}  # by session, once it has been asked for
        self._bases = cache(partial(path_bases, project))

    def screen(self, given: Iterable[RawTurn], known: Known = NOTHING_KNOWN) -> list[RawTurn]:
        """One session's turns, made ready for `add`. `known` is what the turns before them have hidden."""
        raws = self._others.mark_withheld(with_known(in_conversation(given), self.project.settings, known))
        if raws and not self._is_import and (origin := self._others.paused_origin(raws[-1])):
            notice = (
                f"Session {raws[-1].turn.session[:8]} is not being recorded: it began in {origin}, which is paused. "
                "Unpause that project, or start a new session here."
            )
            faults.log(faults.log_paths(self.project.root, self.project), notice, is_error=False)
        self._catalog.places_of({raw.turn.id for raw in raws})  # together, which opens the index once
        raws = screen(raws, self._catalog, self._exclusions)
        return [raw._replace(is_guarded=True) for raw in raws] if any(map(self._off_limits.holds, raws)) else raws

    def add(self, raw: RawTurn, early_reply: str = "") -> None:
        """`early_reply` is the turn's next message, which a hook was given before the transcript had it."""
        turn = raw.turn
        if self._from_hooks and stable_id(turn.session) in self._from_hooks:
            return
        if raw.is_guarded:
            self._withhold(exclusions.summaries_key(turn.session))
        last = self._last_block(turn.id)
        if last and last.turn.session != turn.session:
            self._forks[turn.session] = last.turn
        is_out = self._is_excluded(raw) or (turn.id in self._removed and not last) or self._is_elsewhere(raw)
        if not is_out:
            self._add_entries(raw, last, early_reply)
        last = self._last_unwritten.get(turn.id, last)
        # What a fork takes back still stands in the session that it came from.
        if last and last.turn.undone != turn.undone and last.turn.session == turn.session:
            mark = last.turn._replace(entries=(), undone=turn.undone)
            self._queue(last._replace(turn=mark, skip=last.total, total=last.total + 1, shift=last.shift - 1))

    def extend(self, piece: RawTurn) -> None:
        """Put a piece's entries after those that its turn has so far."""
        if self._exclusions.covers(piece.turn):
            self._withheld.append(piece.turn.id)  # by id, since its later pieces come with later times
        else:
            fresh = self._sanitize_from(0, piece.turn.entries, self._with_suspects(piece))
            last = self._last_block(piece.turn.id)
            self._continue(piece.turn, last, fresh, len(fresh) + (last.total if last else 0))

    def flush(self) -> None:
        append_blocks(self._catalog, self._blocks)
        exclusions.add(self.project, PAUSED, self._withheld)
        while self._off_limits.excluded_now:
            note_excluded(self._off_limits.excluded_now.pop(), self.project.settings.exclude)
        while self._forks:
            fork, inherited = self._forks.popitem()
            sessions.note_chosen(self.project, fork, sessions.Choice("", inherited.session, inherited.time))
        self._blocks, self._withheld, self._last_unwritten, self._unwritten_chars = [], [], {}, 0

    def _with_suspects(self, piece: RawTurn) -> RawTurn:
        """No hook gives an earlier piece again. So after one that hid something, whatever looks like a secret goes."""
        key = exclusions.summaries_key(piece.turn.session)
        asked = piece._replace(question=self._recorded_question(piece.turn))
        known = known_after([asked], self.project.settings, piece.known)
        if key in self._exclusions.ids and self.project.settings.redact:
            from recall.redact.recurring import suspects

            known = {**suspects(" ".join(f"{each.text} {each.detail}" for each in piece.turn.entries)), **known}
        elif known:
            self._withhold(key)
        return asked._replace(known=known)

    def _is_excluded(self, raw: RawTurn) -> bool:
        turn = raw.turn
        is_excluded = self._exclusions.covers(turn)
        has_opening = any(entry.kind in OPENING_KINDS for entry in turn.entries[:1])
        # A compaction cuts a turn in two, and the half without the prompt goes the way of the first.
        is_second_half = self._excluded_session == turn.session and not has_opening
        # Under a pause, a turn that is still running may have a message waiting in the client's queue.
        if not is_excluded and (raw.is_withheld or is_second_half or (self._is_off and raw.is_waiting)):
            self._withheld.append(turn.id)
            is_excluded = True
        self._excluded_session = turn.session if is_excluded else ""
        return is_excluded

    def _is_elsewhere(self, raw: RawTurn) -> bool:
        """An import has chosen its turns already."""
        return not self._is_import and (self._off_limits.holds(raw) or is_elsewhere(self.project, raw.folder))

    def _add_entries(self, raw: RawTurn, last: Block | None, early_reply: str) -> None:
        entries = counted(raw.turn)
        if early_reply:
            ahead = raw.changed(entries=(Entry(REPLY, early_reply),))
            raw = raw._replace(known=known_after([ahead], self.project.settings, raw.known))
        recorded, awaited = progress(raw, last, self._catalog)
        fresh = self._sanitize_from(max(recorded - 1, 0) if awaited else recorded, entries, raw)
        if awaited and (arrived := next((entry for entry in fresh if _fingerprint(entry) == awaited), None)):
            fresh.remove(arrived)
            awaited = ""
        is_inherited = last and last.turn.session != raw.turn.session  # a fork's reply is to a prompt yet to come
        if early_reply and not awaited and not is_inherited and recorded <= len(entries) <= MAX_ENTRIES:
            fresh.append(self._sanitize(Entry(REPLY, early_reply), raw))
            awaited = _fingerprint(fresh[-1])
        count = recorded + len(fresh)
        if raw.is_guarded or is_inherited:
            fresh = [entry for entry in fresh if not may_repeat_others(entry)]
        elif not self._is_off and (given := latest_titles([raw.turn])):
            from recall.capture.titles import titled_turns, with_new_titles

            session = raw.turn.session
            if session not in self._titled:
                self._titled[session] = titled_turns(session, self._catalog, self._blocks)
            titles = tuple(self._sanitize(entry, raw) for entry in given)
            fresh = with_new_titles(fresh, raw.turn._replace(entries=titles), self._titled[session])
        turn = raw.turn._replace(branch=hide_known(raw.turn.branch, raw.known))
        self._continue(turn, last, fresh, count, awaited)

    def _continue(self, turn: Turn, last: Block | None, fresh: list[Entry], count: int, awaited: str = "") -> None:
        """`count` is how many of the turn's entries have been handled, stored or not."""
        kept = tuple(entry for entry in fresh if not is_scratch(entry))
        if self._is_off:
            if kept or not last:
                self._withhold(turn.id)
        elif kept:
            origin = last.turn if last else self._origin(turn)
            if last and is_feature_branch(turn.branch):  # it may have moved there since its last block
                origin = origin._replace(branch=scrub(turn.branch, self.project.settings))
            skip = last.total if last else 0
            total = max(skip + len(kept), count)
            rules = RULES if self.project.settings.redact else 0
            self._queue(Block(origin._replace(entries=kept), skip, total, awaited, READER, count - total, rules))

    def _origin(self, turn: Turn) -> Turn:
        branch, folder = scrub(turn.branch, self.project.settings), relative_folder(turn.folder, self.project)
        return turn._replace(branch=branch, folder=folder, time=turn.time or clock.now(), author=self._author)

    @cached_property
    def _author(self) -> str:
        """It is not redacted: a pattern for addresses would make all of a team one person."""
        return authors.own_author(self.project)

    def _withhold(self, identity: str) -> None:
        if identity not in self._exclusions.ids:
            self._withheld.append(identity)

    def _last_block(self, identity: str) -> Block | None:
        return self._last_unwritten.get(identity) or last_block(self._catalog, identity)

    def _sanitize_from(self, first: int, entries: Sequence[Entry], raw: RawTurn) -> list[Entry]:
        question = raw.question
        if not question and any(entry.kind in INCOMING_KINDS for entry in entries[first:]):
            question = self._recorded_question(raw.turn)
        return [self._sanitize(entry, raw, asked) for entry, asked in with_questions(entries, question)[first:]]

    def _recorded_question(self, turn: Turn) -> str:
        """The agent's last message before a turn, for when the reading of the session began after it."""
        places = (place for place in self._catalog.session_places(turn.session) if place.header.turn.time <= turn.time)
        replies = (last_reply(block.turn.entries) for block in read_places(self.project, islice(places, _LOOK_BACK)))
        return next(filter(None, replies), "")

    def _sanitize(self, entry: Entry, raw: RawTurn, question: str = "") -> Entry:
        return sanitize(entry, self.project.settings, self._bases(raw.folder), question, raw.known)

    def _queue(self, block: Block) -> None:
        self._blocks.append(block)
        self._last_unwritten[block.turn.id] = block
        if block.turn.session in self._titled and (titles := latest_titles([block.turn])):
            self._titled[block.turn.session].append(block.turn._replace(entries=tuple(titles)))
        self._unwritten_chars += sum(len(entry.text) + 50 for entry in block.turn.entries)
        if self._unwritten_chars > _BATCH_CHARS:
            self.flush()


def _fingerprint(entry: Entry) -> str:
    return f"{crc32(entry.text.encode('utf-8', 'replace')):08x}" if entry.kind == REPLY else ""
