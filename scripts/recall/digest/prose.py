"""All the sentences that the digest draws on, with the means to ask which of them share a topic."""

from __future__ import annotations

from collections.abc import Iterable

import textrank
from recall.digest.messages import Message


class Prose:
    def __init__(self, messages: list[Message]) -> None:
        self.messages = messages
        self.sentences = [sentence for message in messages for sentence in message.sentences]
        self.origins = [message for message in messages for _ in message.sentences]
        for number, sentence in enumerate(self.sentences):
            sentence.number = number
        self.vectors = textrank.Vectors([sentence.terms for sentence in self.sentences])

    def holding(self, terms: Iterable[str], share: float) -> list[int]:
        """The numbers of the sentences that hold at least `share` of `terms`, rare terms counting for more."""
        idf = self.vectors.idf
        rarest = self.vectors.rarest
        wanted = sorted(set(terms))
        held: dict[int, float] = {}
        for term in wanted:
            for number in set(self.vectors.postings.get(term, ())):
                held[number] = held.get(number, 0.0) + idf[term]
        enough = share * sum(idf.get(term, rarest) for term in wanted) - 1e-9
        return sorted(number for number, weight in held.items() if weight >= enough)
