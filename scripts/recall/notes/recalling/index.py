"""What the hooks need to know of the active notes."""

from typing import NamedTuple

from recall.base.path_patterns import matches


class Index(NamedTuple):
    """Notes are known by their number, the latest first."""

    lines: list[str]  # as an agent is given them
    kinds: str  # a letter a note: its type's first, a capital if it is pinned
    weights: list[int]  # of all the terms of a note, in hundredths
    terms: dict[str, list[int]]  # the notes that hold each
    paths: dict[str, list[int]]  # the same for the paths and patterns that notes concern
    mentions: dict[str, list[int]]  # and for the files that their texts name

    def about(self, path: str) -> list[int]:
        """The numbers of the notes that concern a file, the most specific first."""
        parts = path.split("/")
        endings = ["/".join(parts[start:]) for start in range(len(parts))]
        folders = ["/".join(parts[:end]) for end in reversed(range(1, len(parts)))]
        patterns = [each for each in self.paths if ("*" in each or "{" in each) and matches(each, path)]
        found = [number for name in (path, parts[-1]) for number in self.paths.get(name, ())]
        found += [number for ending in endings for number in self.mentions.get(ending, ())]
        found += [number for name in folders + patterns for number in self.paths.get(name, ())]
        return list(dict.fromkeys(found))
