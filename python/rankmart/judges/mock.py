"""A judge that needs no network: it counts shared words. It is no signal of quality."""

import hashlib
import math
import random

from rankmart.common.text import words
from rankmart.judges.interface import Document, Judge, Matchup, Pair, Preference, Vote


class MockJudge(Judge):
    is_free = True

    def __init__(self, noise: str = "0", seed: str = "0") -> None:
        self._noise = float(noise)
        self._seed = int(seed)
        if not 0 <= self._noise <= 1:
            raise ValueError("noise is the share of votes that are changed at random, from 0 to 1")

    def grade(self, pair: Pair) -> Vote:
        document = pair.document
        wanted = set(words(pair.query))
        found = wanted & set(
            words(" ".join([document.title, document.text, *document.fields.values()]))
        )
        grade = 3 * len(found) // max(len(wanted), 1)

        content = (
            self._seed,
            pair.query,
            document.title,
            document.text,
            sorted(document.fields.items()),
        )
        draws = random.Random(hashlib.sha256(ascii(content).encode()).digest())
        if draws.random() < self._noise:
            step = 1 if draws.random() < 0.5 else -1
            grade += step if 0 <= grade + step <= 3 else -step
        return Vote(grade, f"Shares {len(found)} of the query's {len(wanted)} words.")

    def compare(self, matchup: Matchup) -> Preference:
        def worth(documents: tuple[Document, ...]) -> float:
            return sum(
                (self.grade(Pair(matchup.query, matchup.language, document)).grade or 0)
                / math.log2(rank)
                for rank, document in enumerate(documents, start=2)
            )

        first, second = worth(matchup.first), worth(matchup.second)
        reason = f"Word overlap is worth {first:.2f} against {second:.2f}."
        if math.isclose(first, second):
            return Preference("tie", reason)
        return Preference("first" if first > second else "second", reason)
