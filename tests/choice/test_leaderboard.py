"""Pairs, the leaderboard, the holdout and segments, against SciPy and statsmodels."""

import hashlib
import runpy
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

import rankmart
from support.collections import random_collection
from support.commands import ROOT, cli, refusal, write
from support.consumer import Consumer


def by_system(evaluation, metric):
    rows = evaluation.query_metrics.filter(metric=metric).sort("query_id")
    return {name: part["value"].to_numpy() for (name,), part in rows.group_by("system_name")}


def t_tests(samples):
    """The delta, interval, p-value and Holm's p-value of each pair of arrays."""
    tests = [stats.ttest_rel(*pair) for pair in samples.values()]
    p_values = np.nan_to_num([test.pvalue for test in tests], nan=1)
    adjusted = multipletests(p_values, method="holm")[1]
    return {
        key: pytest.approx(
            (np.mean(a - b), *np.nan_to_num(test.confidence_interval()), p, holm),
            rel=1e-5,
            abs=1e-12,
        )
        for (key, (a, b)), test, p, holm in zip(
            samples.items(), tests, p_values, adjusted, strict=True
        )
    }


def figures(frame, *keys):
    rows = frame.select(*keys, "delta", "ci_low", "ci_high", "p_value", "p_adjusted").rows()
    return {row[: len(keys)]: row[len(keys) :] for row in rows}


@pytest.mark.parametrize("target", ["duckdb", "postgres"], indirect=True)
def test_dl2019(dl2019, target):
    location = {}
    if target == "postgres":
        location = Consumer(target, bare=True).keywords | {"vars": "rankmart_features: all"}
    queries = pl.read_csv(
        dl2019 / "queries.tsv",
        separator="\t",
        has_header=False,
        infer_schema=False,
        quote_char=None,
    ).select(
        query_id=pl.nth(0),
        length=pl.when(pl.nth(1).str.len_chars() > 30)
        .then(pl.lit("long"))
        .otherwise(pl.lit("short")),
        parity=pl.nth(0).cast(int) % 2,
    )
    evaluation = rankmart.evaluate(
        runs=dl2019 / "runs",
        qrels=dl2019 / "qrels.txt",
        queries=queries,
        metric="ndcg@10",
        baseline="bm25base_p",
        stratify=["length", "length+parity"],
        holdout="50%",
        **location,
    )
    values = by_system(evaluation, "ndcg@10")
    names = evaluation.coverage["system_name"].to_list()
    pairs = {(b, a): (values[b], values[a]) for a, b in combinations(names, 2)}
    expected = t_tests(pairs)
    assert len(pairs) == 666
    assert figures(evaluation.pair_comparisons, "system_name", "other_name") == expected

    board = evaluation.leaderboard
    assert board["system_name"].to_list() == sorted(names, key=lambda n: -values[n].mean())
    best, *others = board["system_name"]
    p_adjusted = {frozenset(pair): row.expected[-1] for pair, row in expected.items()}
    tied = [best, *(name for name in others if p_adjusted[frozenset((name, best))] > 0.05)]
    assert board.filter("is_tied_with_best")["system_name"].to_list() == tied
    assert 1 < len(tied) < len(names)

    scored = queries.join(evaluation.query_metrics, "query_id", "semi").sort("query_id")
    crossed = scored["length"] + " / " + scored["parity"].cast(pl.String)
    segments = {
        (name, dimension, segment): (values[name][mask], values["bm25base_p"][mask])
        for name in set(names) - {"bm25base_p"}
        for dimension, column in [("length", scored["length"]), ("length+parity", crossed)]
        for segment in set(column)
        for mask in [(column == segment).to_numpy()]
    }
    found = figures(evaluation.segment_comparisons, "system_name", "dimension", "segment")
    assert found == t_tests(segments)

    digests = (hashlib.md5(f"holdout 0:{q}".encode()).hexdigest() for q in scored["query_id"])
    is_held_out = np.array([digest < "8" for digest in digests])
    chosen = max(names, key=lambda name: values[name][~is_held_out].mean())
    test = stats.ttest_rel(values[chosen][is_held_out], values["bm25base_p"][is_held_out])
    assert evaluation.holdout.select("system_name", "n_queries", "p_value", "ci_low").rows() == [
        pytest.approx((chosen, is_held_out.sum(), test.pvalue, test.confidence_interval().low))
    ]


def test_the_kept_simulation_runs_and_shows_the_winners_curse(dl2019):
    simulate = runpy.run_path(str(ROOT / "benchmarks" / "choosing.py"))["simulate"]
    sole, any_pair, covers, chosen, held_out = simulate(dl2019, n_trials=12).values()
    assert sole == 0 and any_pair < 0.2 and covers > 0.8
    assert chosen > 0.025 > abs(held_out)


def test_many_systems_fit_one_screen(dl2019):
    given = ("--run", dl2019 / "runs", "--qrels", dl2019 / "qrels.txt", "--holdout", "0.5")
    lines = cli("evaluate", *given, "--baseline", "bm25base_p").output.splitlines()
    assert len(lines) <= 50
    assert lines[0].endswith(", ...), though it beats the baseline.")
    assert "held-out queries it is better than bm25base_p" in lines[1]
    assert lines[6].split()[:2] == ["1*", "idst_bert_p2"]


def test_a_leader_that_the_audit_overturns_comes_last():
    queries, systems = range(40), range(6)
    flags = ["--metric", "dcg@1", "--baseline", "s0", "--holdout", "50%"]
    for s in systems:
        lines = (f"q{q} Q0 d{s} 1 1 s{s}" for q in queries)
        flags += ["--run", write(f"s{s}.run", "\n".join(lines))]
    # The judge likes the result of s5, and people like every other.
    for flag, of_s5, of_others in [("judgments", 2, 0), ("audit", 0, 2)]:
        lines = (
            f"q{q} 0 d{s} {(of_s5 if s == 5 else of_others) + (q % 7 == s)}"
            for q in queries
            for s in systems
        )
        flags += [f"--{flag}", write(f"{flag}.txt", "\n".join(lines))]

    lines = cli("evaluate", *flags).stdout.splitlines()
    place, name, _, _, _, delta, *_ = lines[11].split()
    assert (place, name, delta) == ("6", "s5", "-3.4750")
    assert not [line for line in lines if line.startswith(("s5 leads", "s5 was chosen"))]


def test_lower_is_better_and_two_equal_deltas_are_no_finding():
    qrels = {"q": {"a": 3}, "r": {"a": 3}}
    runs = {"blind": dict.fromkeys(qrels, ("x",)), "seen": dict.fromkeys(qrels, ("a",))}
    evaluation = rankmart.evaluate(runs=runs, qrels=qrels, metric="rbp")
    board = evaluation.leaderboard.select("metric", "system_name", "is_tied_with_best").rows()
    assert board == [(m, s, True) for m in ("rbp", "rbp_residual") for s in ("seen", "blind")]
    assert set(evaluation.pair_comparisons["verdict"]) == {"no detectable difference"}


@pytest.mark.parametrize(
    ("wins", "losses", "n_queries", "margin", "finding"),
    [
        (6, 6, 400, 0.02, "equivalent"),
        (30, 10, 400, 0.02, "no worse"),
        (10, 30, 400, 0.02, "not shown"),
        (0, 0, 10, 0.02, "not shown"),
        (0, 0, 10, 0.1, "equivalent"),
    ],
)
def test_equivalence(wins, losses, n_queries, margin, finding):
    qrels = {q: {"a": 3} for q in range(n_queries)}
    first, second = ["a", "b"], ["b", "a"]
    runs = {
        "old": {q: second if q < wins else first for q in qrels},
        "new": {q: second if wins <= q < wins + losses else first for q in qrels},
    }
    evaluation = rankmart.evaluate(runs=runs, qrels=qrels, metric="mrr", target_delta=margin)
    for table in (evaluation.comparisons, evaluation.pair_comparisons):
        assert table["equivalence"].to_list() == [finding]
    assert ("The two are equivalent" in evaluation._repr_html_()) == (finding == "equivalent")


def test_of_many_segments_the_terminal_shows_those_that_differ():
    runs, qrels = random_collection(31, n_queries=400, n_systems=1)
    shelves = {query: f"s{n % 20}" for n, query in enumerate(qrels)}
    runs["new"] = {q: {} if shelves.get(q) == "s7" else docs for q, docs in runs["s0"].items()}
    queries = pl.DataFrame({"query_id": list(shelves), "shelf": list(shelves.values())})
    rankmart.load(runs=runs, qrels=qrels, queries=queries)
    said = cli("build", "--metric", "ndcg", "--stratify", "shelf").stdout
    assert [line.split()[1] for line in said.splitlines() if line.startswith("shelf")] == ["s7"]


@pytest.mark.parametrize("share", ["50", "0", "100%", "half"])
def test_a_holdout_is_a_share(share):
    assert "not a share of the queries" in refusal("demo", "--holdout", share)


def test_a_system_that_mostly_failed_does_not_lead():
    qrels = {f"q{n}": {"a": 3, "b": 0} for n in range(10)}
    flaky = pl.DataFrame(
        {"query_id": list(qrels), "doc_id": ["a"] + [None] * 9, "status": ["ok"] + ["failed"] * 9}
    )
    runs = {"flaky": flaky, "steady": dict.fromkeys(qrels, ("b", "a"))}
    evaluation = rankmart.evaluate(runs=runs, qrels=qrels, metric="mrr")
    places = evaluation.leaderboard.sort("place")["system_name", "mean", "is_tied_with_best"]
    assert places.rows() == [("steady", 0.5, True), ("flaky", 1, None)]
    assert "| steady | **0.5000**" in evaluation.to_markdown()


def test_distances_against_their_ranks_leave_the_gate_open():
    qrels = {f"q{n}": {"a": 3, "b": 0} for n in range(20)}
    # One list of the twenty falls, as noise in an approximate index can make it.
    rows = [(q, d, r, r * (q != "q0") - r / 2) for q in qrels for r, d in enumerate("ab", 1)]
    old = pl.DataFrame(rows, ["query_id", "doc_id", "rank", "score"], orient="row")
    runs = {"old": old, "new": dict.fromkeys(qrels, ("b", "a"))}
    doubted = rankmart.evaluate(runs=runs, qrels=qrels, max_drop=0.1)
    assert doubted.gate["verdict"].to_list() == ["inconclusive"]
    assert "engine_score" in doubted.gate["reason"][0]
    kept = rankmart.evaluate(runs=runs, qrels=qrels, max_drop=0.1, columns="engine_score=score")
    assert kept.gate["verdict"].to_list() == ["fail"]
