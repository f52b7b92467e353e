import csv
import gzip
import json
from collections import defaultdict

import pytest


@pytest.fixture
def products(shared):
    return shared / "data/product-search"


@pytest.mark.parametrize(
    "name", ["dl2019/full-runs/input.test1.gz", "trec_eval/results.test", "trec_eval/results.trunc"]
)
def test_runs_agree_with_a_plain_sort(reader, shared, name):
    path = shared / "data" / name
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    scored = defaultdict(list)
    for query, _, doc, _, score, *_ in map(str.split, content.decode().splitlines()):
        scored[query].append((float(score), doc))
    expected = {query: [doc for _, doc in sorted(docs)[::-1]] for query, docs in scored.items()}
    assert reader.ranking(path) == expected


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("qrels", "dl2019/qrels.txt"),
        ("qrels", "trec_eval/qrels.test.with-comments"),
        ("judgments", "dl2019/repeated-votes/llama3.2.txt"),
        ("judgments", "llmjudge/submissions/h2oloo-zeroshot2.txt"),
    ],
)
def test_trec_labels(reader, shared, kind, name):
    path = shared / "data" / name
    rows = [line.split() for line in path.read_text().splitlines() if not line.startswith("#")]
    assert reader.grades(path, kind) == sorted((q, d, int(grade)) for q, _, d, grade in rows)


def test_topics_in_eleven_languages(reader, shared):
    paths = list((shared / "data/miracl").glob("*.tsv"))
    assert len(paths) == 11
    for path in paths:
        lines = path.read_text(encoding="utf-8").rstrip("\n").split("\n")
        written = dict(line.split("\t") for line in lines)
        queries = reader.one("queries", path).queries
        quotes = {query: text.count('"') for query, text in queries.iter_rows()}
        assert quotes == {query: text.count('"') for query, text in written.items()}


def test_passages(reader, shared):
    docs = reader.one("docs", shared / "data/llmjudge/passages.jsonl.gz").docs
    assert docs["text"].count() == 11_621
    assert docs.filter(doc_id="p6285")["text"][0].startswith("How Many Teeth")


def test_quepid_book_and_snapshots_join_on_text(reader, products):
    book = reader.one("qrels", products / "quepid-book.json")
    assert (book.votes.height, book.votes["rater"].n_unique()) == (1920, 13)
    assert book.docs.filter(doc_id="325961")["title"][0].startswith("Projecta ProScreen")
    for name, n_results in [("no", 1274), ("with", 1350)]:
        run = reader.one("runs", products / f"quepid-snapshot-{name}-vector.json")
        assert (run.part, run.lists.height, run.results.height) == (None, 135, n_results)
        assert set(run.lists["query_id"]) <= set(book.queries["query_id"])
        assert "1,659 ratings count only if" in run.notes[0]


def test_a_quepid_snapshot_has_ratings_of_its_own(reader, products):
    path = products / "quepid-snapshot-no-vector.json"
    rated = [
        (query["query_text"], doc_id, grade, True)
        for query in json.loads(path.read_text(encoding="utf-8"))["queries"]
        for doc_id, grade in query["ratings"].items()
    ]
    assert reader.one("qrels", path).votes.drop("rater", "exact_grade", "draw").rows() == sorted(
        rated
    )


def test_chorus_raters(reader, products):
    path = products / "chorus-three-raters.csv"
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert reader.one("qrels", path).votes.drop("exact_grade", "draw").rows() == sorted(
        (row["query"], row["docid"], name, int(row[name]), name == "final_rating")
        for row in rows
        for name in row
        if name.endswith("_rating")
    )


def test_esci(reader, products):
    path = products / "opensearch-esci-judgments.json"
    scale = {"0.000": 0, "1.000": 1, "10.000": 2, "100.000": 3}
    expected = {
        (query["query"], rating["docId"], scale[rating["rating"]])
        for query in json.loads(path.read_bytes())["judgmentRatings"]
        for rating in query["ratings"]
    }
    assert reader.grades(path, grade_map="0=0,1=1,10=2,100=3") == sorted(expected)
    queries = reader.one("queries", products / "opensearch-esci-queries.json").queries
    assert set(queries["query_id"]) == {query for query, *_ in expected}
