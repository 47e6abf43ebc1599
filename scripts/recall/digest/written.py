"""A handoff that a model wrote, as the history keeps it: a turn of its own, which names the turns that it covers."""

from __future__ import annotations

from collections.abc import Iterator

from recall.base.ids import short_session
from recall.base.turn import Statement, Turn, labelled
from recall.digest.rows import WRITTEN, Row
from recall.digest.work import Work
from recall.text.lines import counted
from recall.text.sentences import joined
from textrank import split_line

HEADINGS = ("Goal", "State", "Next steps", "Rules", "Decisions", "Gotchas")
GOAL, STATE, STEPS, RULES, DECISIONS, GOTCHAS = HEADINGS


def text_of(sections: dict[str, list[str]]) -> str:
    """The form in which it is stored."""
    return "\n".join("\n- ".join([f"## {name}", *sections[name]]) for name in HEADINGS if sections.get(name))


def sections_of(text: str) -> dict[str, list[str]]:
    return {name: items for name, *items in (part.split("\n- ") for part in f"\n{text}".split("\n## ")[1:])}


def items_under(heading: str, written: Turn) -> list[str]:
    return sections_of(written.entries[0].text).get(heading, [])


def statements_in(item: str, work: Work, written: Turn) -> list[Statement]:
    """Its sentences, less those that the user has struck."""
    return [Statement(text, written.id) for text in work.unstruck(written, split_line(item))]


def rows(work: Work, written: Turn, shown: set[str]) -> Iterator[Row]:
    """All of it but the items that are `shown` under Goal and Next steps."""
    count = len(work.turns) - len(work.uncovered)
    whose = f" for {labelled(name)}" if (name := work.teammates.get(written.id)) else ""
    later = " Later turns overrule it." if count < len(work.turns) else ""
    source = f"`recall read {short_session(written.session)}` has the turns."
    yield Row(WRITTEN, f"Its account{whose} of {counted(count, 'turn')}, which may err. {source}{later}")
    for heading, items in sections_of(written.entries[0].text).items():
        standing = (statements_in(item, work, written) for item in work.unstruck(written, items) if item not in shown)
        if own := [each for each in standing if each and not (heading == GOAL and each[0].text in shown)]:
            yield Row(WRITTEN, f"{heading}:")
            for said in own:
                yield Row(WRITTEN, joined(each.text for each in said), said, f"the model's {heading.lower()}", 1)
