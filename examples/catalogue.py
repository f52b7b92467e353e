"""The demo shop, and a small search over it."""

import csv
import math
import re
from collections import Counter
from pathlib import Path

SEEDS = Path(__file__).parent.parent / "seeds"


def read(name: str) -> list[dict[str, str]]:
    with (SEEDS / f"rankmart_demo_{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def terms(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


PRODUCTS = read("docs")
FREQUENCY = Counter(term for p in PRODUCTS for term in terms(f"{p['title']} {p['text']}"))


def search(query: str, text_weight: float, k: int = 10) -> list[dict[str, str]]:
    """Rare words count most, and a word in the title counts in full."""
    wanted = terms(query)

    def score(product: dict[str, str]) -> float:
        weights = dict.fromkeys(terms(product["text"]), text_weight)
        weights |= dict.fromkeys(terms(product["title"]), 1.0)
        return math.fsum(
            weights[term] * math.log(len(PRODUCTS) / FREQUENCY[term])
            for term in wanted & weights.keys()
        )

    return sorted(filter(score, PRODUCTS), key=score, reverse=True)[:k]
