"""What each sentence is worth to someone who resumes the work."""

from __future__ import annotations

import textrank
from recall.digest import cue_words
from recall.digest.messages import PLANNED, PROGRESS, REPORT, USER, Message
from recall.digest.prose import Prose
from recall.digest.sentences import Sentence
from recall.turn import Turn
from textrank.blocks import ROW

P = dict(
    user=2.0,
    progress=0.35,
    planned=0.5,
    floor=0.45,
    half=3.0,
    last=1.5,
    place=0.06,
    uplace=0.25,
    other=0.3,
    cause=1.8,
    reason=1.2,
    choice=1.15,
    problem=1.3,
    change=1.2,
    done=1.1,
    rule=1.3,
    row=0.6,
    nested=0.7,
    gamma=0.3,
    damping=0.6,
    pasted=0.3,
    clear=0.3,
    a=0.7,
    b=0.7,
    c=30,
    lean=0.8,
    longp=1.5,
)

_DAMPING = 0.6
_TOLERANCE = 0.02


def weigh(prose: Prose, lead: list[Turn]) -> tuple[list[float], list[float]]:
    """The worth of each sentence, and its TextRank score."""
    ages = {id(turn): age for age, turn in enumerate(reversed(lead))}
    priors: list[float] = []
    for message in prose.messages:
        age = ages.get(id(message.turn))
        weight = {USER: P["user"], REPORT: 1.0, PROGRESS: P["progress"], PLANNED: P["planned"]}[
            message.voice
        ] * _recency(age)
        if message.voice == PROGRESS and len(message.entry.text) > 600:
            weight *= P["longp"]
        priors += [weight * _merit(each, place, message, age) for place, each in enumerate(message.sentences)]
    if not any(priors):
        return priors, priors
    ranks = textrank.rank(prose.vectors, priors, damping=P["damping"], tolerance=_TOLERANCE)
    mean = sum(priors) / len(priors)
    return [prior ** (1 - P["gamma"]) * (rank * mean) ** P["gamma"] for prior, rank in zip(priors, ranks)], ranks


def _recency(age: int | None) -> float:
    if age is None:
        return P["other"]
    return (P["floor"] + (1 - P["floor"]) * 0.5 ** (age / P["half"])) * (P["last"] if age == 0 else 1)


def _merit(sentence: Sentence, place: int, message: Message, age: int | None) -> float:
    cues = sentence.cues
    if sentence.is_label or not sentence.terms:
        return 0.0
    if message.voice == USER:
        from_edge = min(place, len(message.sentences) - 1 - place)
        merit = (1 if sentence.is_prose else P["pasted"]) / (1 + P["uplace"] * from_edge)
        return merit * (P["rule"] if cues & cue_words.RULE else 1)
    if cues & (cue_words.NARRATION | cue_words.OFFER) or sentence.is_question:
        return 0.0
    if cues & cue_words.PLEASANTRY and len(sentence.terms) < 4:
        return 0.0
    merit = 1 / (1 + P["place"] * place)
    cues |= sentence.label.cues if sentence.label else 0
    for cue, name in (
        (cue_words.CAUSE, "cause"),
        (cue_words.REASON, "reason"),
        (cue_words.CHOICE, "choice"),
        (cue_words.PROBLEM, "problem"),
        (cue_words.CHANGE, "change"),
        (cue_words.DONE, "done"),
    ):
        if cues & cue:
            merit *= P[name]
    if cues & cue_words.ALL_CLEAR and age != 0:
        merit *= P["clear"]
    if sentence.block.kind == ROW:
        merit *= P["row"]
    if sentence.block.indent:
        merit *= P["nested"]
    if sentence.leans_on:
        merit *= P["lean"]
    return merit
