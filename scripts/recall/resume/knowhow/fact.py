"""One thing that is known of a project. It is cached as JSON, so that a hook only has to say it."""

from typing import NamedTuple

# The kinds of fact. Any other is what a command is for, such as "test".
PITFALL = "pitfall"
REMEDY = "remedy"  # a command that passed as it was, once another had been run


class Fact(NamedTuple):
    kind: str
    text: str
    session: str  # the latest that bore it out
    turn: str
    time: str
    sessions: int = 1  # how many did
    about: str = ""  # a command as it is typed, or the form that fails
    error: str = ""
    worked: str = ""  # the form that worked in place of the one that fails
    signature: str = ""  # of the error; see `errors.signature`


class Habit(NamedTuple):
    """Something that the user keeps asking for."""

    wordings: list[str]  # a few, the most usual first
    turns: list[str]  # one of each session that asked, the latest first
    among: int  # how many sessions were looked at
    time: str  # of the latest
    keys: list[str]  # the ids of its wordings, by which it is known again as more are added
