"""Rank the demo catalogue with three search systems and write the runs seed.

The systems read the products and the queries, and never the labels.
"""

import argparse
import csv
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

SEEDS = Path(__file__).resolve().parents[1] / "seeds"
DEPTH = 20

K1 = 1.2
B = 0.75
TITLE_BOOST = 3.0
TRIGRAM_SHARE = 0.5
# Nearly any two texts share a trigram, so a match on trigrams alone must reach this cosine.
MIN_COSINE = 0.15

Row = Mapping[str, str]
Scores = dict[str, float]
Ranker = Callable[[str], Scores]
Analyzer = Callable[[str], list[str]]

# Arabic yeh and kaf become Persian, and Persian and Arabic digits become ASCII.
FOLD = str.maketrans("يىكة۰۱۲۳۴۵۶۷۸۹٠١٢٣٤٥٦٧٨٩", "ییکه" + "0123456789" * 2)
# Persian plural endings, which are tokens of their own after a space or a half-space.
PLURAL_MARKS = ("های", "ها")
SUFFIXES = (("ies", "y"), ("ss", "ss"), ("s", ""), ("های", ""), ("ها", ""), ("ی", ""))
MIN_STEM = 3


def tokens(text: str) -> list[str]:
    """Lower-case the text and split it at spaces and punctuation, but not at half-spaces."""
    return re.findall(r"[\w\u200c]+", text.lower())


def normalised_tokens(text: str) -> list[str]:
    """Fold letter and digit variants, drop diacritics, and split at half-spaces too."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return tokens("".join(letters).translate(FOLD).replace("\u200c", " "))


def stem(word: str) -> str:
    """Strip one English or Persian plural ending, or the Persian adjective ending."""
    for suffix, replacement in SUFFIXES:
        if word.endswith(suffix) and len(word) - len(suffix) >= MIN_STEM:
            return word.removesuffix(suffix) + replacement
    return word


def stems(text: str) -> list[str]:
    return [stem(word) for word in normalised_tokens(text) if word not in PLURAL_MARKS]


def trigrams(text: str) -> list[str]:
    padded = [f" {word} " for word in normalised_tokens(text)]
    return [word[i : i + 3] for word in padded for i in range(len(word) - 2)]


def bm25f(docs: Sequence[Row], fields: Mapping[str, float], analyze: Analyzer) -> Ranker:
    """BM25F over weighted fields. With one field of weight 1 it is plain BM25."""
    postings: dict[str, Scores] = {}
    for field, weight in fields.items():
        terms = {doc["doc_id"]: analyze(doc[field]) for doc in docs}
        mean_length = sum(map(len, terms.values())) / len(docs)
        for doc_id, words in terms.items():
            length_norm = 1 - B + B * len(words) / mean_length
            for word, count in Counter(words).items():
                posting = postings.setdefault(word, {})
                posting[doc_id] = posting.get(doc_id, 0.0) + weight * count / length_norm

    def rank(query: str) -> Scores:
        scores: Scores = {}
        for word in analyze(query):
            posting = postings.get(word, {})
            idf = math.log(1 + (len(docs) - len(posting) + 0.5) / (len(posting) + 0.5))
            for doc_id, tf in posting.items():
                scores[doc_id] = scores.get(doc_id, 0.0) + idf * tf * (K1 + 1) / (tf + K1)
        return scores

    return rank


def trigram_cosine(docs: Sequence[Row], fields: Mapping[str, float]) -> Ranker:
    """Cosine between TF-IDF vectors of character trigrams, over weighted fields."""
    counts: dict[str, dict[str, float]] = {}
    for doc in docs:
        bag = counts[doc["doc_id"]] = {}
        for field, weight in fields.items():
            for gram in trigrams(doc[field]):
                bag[gram] = bag.get(gram, 0.0) + weight
    frequency = Counter(gram for bag in counts.values() for gram in bag)

    def unit_vector(bag: Mapping[str, float]) -> dict[str, float]:
        vector = {
            gram: count * math.log(1 + len(docs) / frequency[gram])
            for gram, count in bag.items()
            if gram in frequency
        }
        length = math.hypot(*vector.values())
        return {gram: value / length for gram, value in vector.items()}

    vectors = {doc_id: unit_vector(bag) for doc_id, bag in counts.items()}

    def rank(query: str) -> Scores:
        wanted = unit_vector(Counter(trigrams(query)))
        return {
            doc_id: math.fsum(value * vector.get(gram, 0.0) for gram, value in wanted.items())
            for doc_id, vector in vectors.items()
        }

    return rank


def hybrid(docs: Sequence[Row], fields: Mapping[str, float]) -> Ranker:
    """Blend BM25F on stems, scaled by the query's best score, with the trigram cosine."""
    by_word = bm25f(docs, fields, stems)
    by_trigram = trigram_cosine(docs, fields)

    def rank(query: str) -> Scores:
        words = by_word(query)
        best = max(words.values(), default=1.0)
        return {
            doc_id: (1 - TRIGRAM_SHARE) * words.get(doc_id, 0.0) / best + TRIGRAM_SHARE * cosine
            for doc_id, cosine in by_trigram(query).items()
            if doc_id in words or cosine >= MIN_COSINE
        }

    return rank


def systems(docs: Sequence[Row]) -> dict[str, Ranker]:
    """The three systems by name, baseline first."""
    joined = [{"doc_id": doc["doc_id"], "all": f"{doc['title']} {doc['text']}"} for doc in docs]
    return {
        "bm25": bm25f(joined, {"all": 1.0}, tokens),
        "bm25_title": bm25f(docs, {"title": 1.0, "text": 1.0}, tokens),
        "hybrid": hybrid(docs, {"title": TITLE_BOOST, "text": 1.0}),
    }


def run_rows(docs: Sequence[Row], queries: Sequence[Row]) -> Iterator[list[str]]:
    for name, ranker in systems(docs).items():
        for query in queries:
            scores = ranker(query["query_text"])
            # Round first, so that the ranks follow from the scores as they are written.
            hits = sorted(((round(s, 6), doc_id) for doc_id, s in scores.items()), reverse=True)
            if not hits:
                yield [name, query["query_id"], "", "", ""]
            for rank, (score, doc_id) in enumerate(hits[:DEPTH], start=1):
                yield [name, query["query_id"], doc_id, str(rank), f"{score:.6f}"]


def read_seed(name: str) -> list[Row]:
    with (SEEDS / f"rankmart_demo_{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--output",
        type=Path,
        default=SEEDS / "rankmart_demo_runs.csv",
        help="where to write the runs (default: the seed itself)",
    )
    output: Path = parser.parse_args().output
    rows = list(run_rows(read_seed("docs"), read_seed("queries")))
    with output.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["system_name", "query_id", "doc_id", "rank", "score"])
        writer.writerows(rows)


if __name__ == "__main__":
    main()
