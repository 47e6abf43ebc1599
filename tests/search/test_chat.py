"""Ranking on talk that is not about code. The history and its questions are model-written."""

import random
from pathlib import Path

SMALL_TALK = [
    "Hey, good to hear from you! How have you been? It's been a while since we talked.",
    "Thanks, that means a lot. It's so important to have family and friends who support you.",
    "That sounds like a great time. What did you like most about it?",
    "Work has been busy, but I try to make time for the things I love.",
    "How are the kids? And how is the bakery going?",
    "I won't keep you long, there's so much to do this week.",
    "It's a long way to go, but one day at a time. Keep going!",
    "So many things happened last year. I feel like a different kind of person.",
    "Take care, and let me know how it goes. Talk soon!",
]


def record_chat(memory):
    """Returns each question with the session that answers it."""
    chance, questions, said = random.Random(0), {}, {}
    for line in Path(__file__).with_name("chat.txt").read_text("utf-8").splitlines()[1:]:
        if line[0].isdigit():
            day = line
        elif line[0] == "?":
            questions[line[2:]] = day
        else:
            said.setdefault(day, []).append(line)
    for day, lines in said.items():
        padding = [f"{name}: {chance.choice(SMALL_TALK)}" for name in ("Ines", "Tomas") * 4]
        talk, spoken = memory.box.session(day, start=f"{day}T18:00:00"), [*padding[:4], *lines, *padding[4:]]
        for prompt, reply in zip(spoken[::2], spoken[1::2]):
            talk.turn(prompt, reply)
        memory.record(talk)
    return questions


def test_most_questions_about_a_long_chat_find_their_session(memory):
    answers = [(day, memory.found(question, limit=5)) for question, day in record_chat(memory).items()]
    assert len(answers) == 51
    assert sum(found[:1] == [day] for day, found in answers) >= 0.55 * len(answers)
    assert sum(day in found for day, found in answers) >= 0.75 * len(answers)
