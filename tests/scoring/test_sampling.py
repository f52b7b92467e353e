import hashlib
import io
import math

import polars as pl
import pytest

import rankmart
from support.collections import grades, ranked
from support.commands import cli, refusal

BANDS = {"a": 530, "b": 260, "c": 170, "d": 35, "e": 4, "f": 1}
QUERIES = pl.DataFrame(
    [
        (f"{band}{n:03}", f"shoes {n}", band, 1000 if n % 10 == 0 else n % 2)
        for band, size in BANDS.items()
        for n in range(size)
    ],
    ["query_id", "query_text", "band", "searches"],
    orient="row",
)


def draw(*flags, queries=QUERIES):
    queries.write_csv("queries.csv")
    result = cli("sample", "--queries", "queries.csv", *flags)
    drawn = pl.read_csv(io.StringIO(result.stdout))
    assert f"Drew {drawn.height} of 1,000 queries" in result.stderr
    return drawn


def random_key(seed, query_id):
    return int(hashlib.md5(f"{seed}:{query_id}".encode()).hexdigest()[:13], 16)


@pytest.mark.parametrize(("size", "count"), [("70", 70), ("0.05", 50), ("2.5%", 25)])
def test_a_random_sample_takes_the_lowest_hashes_whatever_the_row_order(size, count, tmp_path):
    shuffled = QUERIES.sample(fraction=1, shuffle=True, seed=count)
    drawn = draw("--sample", size, "--seed", count, queries=shuffled)
    expected = sorted(QUERIES["query_id"], key=lambda query: random_key(count, query))[:count]
    assert drawn["query_id"].to_list() == sorted(expected)
    assert not list(tmp_path.glob("*.duckdb"))


@pytest.mark.parametrize(
    ("minimum", "expected"),
    [
        # Shares of 22.79, 11.18, 7.31, 1.505, 0.17 and 0.04: two remainders round up.
        (0, {"a": 23, "b": 11, "c": 7, "d": 2}),
        # d, e and f take 3 + 3 + 1, and the other 36 split as 19.875, 9.75 and 6.375.
        (3, {"a": 20, "b": 10, "c": 6, "d": 3, "e": 3, "f": 1}),
    ],
)
def test_strata_get_their_largest_remainder_shares(minimum, expected):
    drawn = draw("--sample", 43, "--sample-by", "band", "--sample-min", minimum)
    assert dict(drawn["band"].value_counts().rows()) == expected


def test_a_sample_by_traffic_is_not_weighted_again():
    drawn = draw("--sample", 60, "--sample-weight", "searches")
    clocks = {
        query: -math.log((random_key(0, query) + 0.5) / 2**52) / searches
        for query, searches in QUERIES.filter(pl.col("searches") > 0)["query_id", "searches"].rows()
    }
    assert drawn["query_id"].to_list() == sorted(sorted(clocks, key=clocks.get)[:60])

    inputs = {"runs": ranked(a000="x"), "qrels": grades(a000={"x": 2}), "weight": "searches"}
    for more in (
        {"queries": drawn},
        {"queries": QUERIES, "sample": 60, "sample_weight": "searches"},
    ):
        assert "not_weighted_again" in rankmart.evaluate(**inputs, **more).cautions["code"]
        scored = rankmart.sql("select query_id, weight_share from rankmart__queries order by 1")
        assert scored.rows() == [(query, 1) for query in drawn["query_id"]]


def test_only_the_sample_is_judged_and_segments_take_predicates():
    evaluation = rankmart.evaluate(
        runs=ranked(**dict.fromkeys(QUERIES["query_id"], "x")),
        queries=QUERIES,
        docs=pl.DataFrame({"doc_id": ["x"], "title": ["shoes"]}),
        judge="mock",
        sample="10%",
        metric="ndcg@10",
        segment={"busy": "searches > 999 and band in ('a', 'b')", "latin": "language = 'en'"},
    )
    sampled = QUERIES.join(rankmart.sql("select query_id from rankmart__queries"), on="query_id")
    judged = rankmart.sql("select query_id from rankmart__votes")
    assert sorted(judged["query_id"]) == sorted(sampled["query_id"])
    assert "sample of 100 from a population of 1000" in str(
        evaluation.cautions["message"].to_list()
    )
    custom = evaluation.segment_metrics.filter(dimension="custom")
    busy = sampled.filter(pl.col("band").is_in(["a", "b"]), searches=1000)
    assert custom["segment", "n_queries"].rows() == [("busy", busy.height), ("latin", 100)]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--sample", "1.5"], "is not a sample size"),
        (["--sample", "4", "--sample-by", "band"], "cannot hold 1 of each stratum"),
        (["--sample", "4", "--sample-weight", "band"], "needs a number of 0 or more"),
        ([], "--sample 200"),
    ],
)
def test_a_bad_sample_is_refused(flags, words):
    QUERIES.write_csv("queries.csv")
    assert words in refusal("sample", "--queries", "queries.csv", *flags)


@pytest.mark.parametrize(
    "predicate",
    ["1 = 1; drop table t", "query_id in (select 1)", "count(*) > 1", "band = ", "1) or (1"],
)
def test_a_segment_must_be_a_plain_condition(predicate):
    assert "The segment odd" in refusal("build", "--segment", f"odd={predicate}")
