"""What the hooks need to know of the active notes."""

from typing import NamedTuple

from recall.base.path_patterns import matches


class Index(NamedTuple):
    """Notes are known by their number, the latest first. Flat texts load several times faster than nested lists."""

    stamp: str
    expires: float  # when the next open note lapses
    lines: list[str]  # as an agent is given them
    kinds: str  # a letter a note: its type's first, a capital if it is pinned
    weights: list[int]  # of all the terms of a note, in hundredths
    terms: str  # a line a term: the term, then the numbers of the notes that hold it
    paths: str  # the same for the paths and patterns that notes concern, with a tab after each
    mentions: str  # and for the files that their texts name

    def holding(self, term: str) -> list[int]:
        return _numbers(self.terms, term)

    def about(self, path: str) -> list[int]:
        """The numbers of the notes that concern a file, the most specific first."""
        parts = path.split("/")
        endings = ["/".join(parts[start:]) for start in range(len(parts))]
        folders = ["/".join(parts[:end]) for end in reversed(range(1, len(parts)))]
        found = [number for name in (path, parts[-1]) for number in _numbers(self.paths, name)]
        found += [number for ending in endings for number in _numbers(self.mentions, ending)]
        found += [number for folder in folders for number in _numbers(self.paths, folder)]
        if "*" in self.paths or "{" in self.paths:
            patterns = (line.partition("\t")[0] for line in self.paths.split("\n") if "*" in line or "{" in line)
            found += [number for each in patterns if matches(each, path) for number in _numbers(self.paths, each)]
        return list(dict.fromkeys(found))


def _numbers(table: str, key: str) -> list[int]:
    start = table.find(f"\n{key}\t")
    return list(map(int, table[start + len(key) + 2 : table.index("\n", start + 1)].split())) if start >= 0 else []
