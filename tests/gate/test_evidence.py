"""The account of the queries, and what failed and absent ones do to a verdict."""

import json
import random
from collections import Counter

import polars as pl
import pytest

import rankmart
from rankmart import InputError
from support.collections import grades, long_frame
from support.commands import cli, rows, values, write
from support.relations import built_on

QUERIES = [f"q{n}" for n in range(20)]
QRELS = grades(**{query: {"good": 3, "dull": 0} for query in QUERIES})
STATUSES = ("not_sampled", "failed", "absent", "unlabelled", "nothing_relevant", "compared")


def run_file(name, lists):
    """Each query has its documents, or None if it failed."""
    lines = (
        {"query_id": query} | ({"status": "failed"} if docs is None else {"results": docs})
        for query, docs in lists.items()
    )
    return write(f"{name}.jsonl", "\n".join(map(json.dumps, lines)))


def run(name, lost=(), absent=(), empty=(), failed=()):
    """Its mrr is 1, and a half on the queries that it loses."""
    lists = {n: ["dull", "good"] if n in lost else ["good", "dull"] for n in range(20)}
    lists |= dict.fromkeys(empty, ()) | dict.fromkeys(failed)
    return run_file(name, {f"q{n}": docs for n, docs in lists.items() if n not in absent})


def gate(*runs, **settings):
    evaluation = rankmart.evaluate(runs=list(runs), **{"qrels": QRELS, "metric": "mrr"} | settings)
    [(verdict, reason)] = evaluation.gate.select("verdict", "reason").rows()
    return verdict, reason


def test_every_query_is_accounted_for_as_a_plain_loop_does():
    draw = random.Random(3)
    queries = {f"q{n}": (draw.choice("xy"), draw.randint(1, 9)) for n in range(120)}
    qrels = {q: {d: draw.choice([0, 0, 0, 2]) for d in "abc"} for q in list(queries)[:105]}
    runs = {
        name: {
            q: draw.sample("abcd", draw.randint(0, 3)) if draw.random() < 0.9 else None
            for q in queries
            if draw.random() < 0.9
        }
        for name in ("old", "new")
    }
    rankmart.evaluate(
        runs=[run_file(name, lists) for name, lists in runs.items()],
        qrels=long_frame(qrels, "grade"),
        queries=pl.DataFrame(
            [(q, *f) for q, f in queries.items()], ["query_id", "band", "hits"], orient="row"
        ),
        metric="mrr",
        stratify="band",
        weight="hits",
        sample=100,
    )
    sampled = {query for (query,) in values("select query_id from rankmart__queries")}

    def has_relevant(query):
        return any(qrels.get(query, {}).values())

    def status(query, names):
        holds = (
            query not in sampled,
            any(runs[name].get(query, []) is None for name in names),
            any(query not in runs[name] for name in names),
            query not in qrels,
            not has_relevant(query),
            True,
        )
        return STATUSES[holds.index(True)]

    def mrr(name, query, unknown):
        if (docs := runs[name].get(query)) is None:
            is_open = has_relevant(query) or (query not in runs[name] and query not in qrels)
            return unknown if is_open else None
        places = (i for i, doc in enumerate(docs, 1) if qrels.get(query, {}).get(doc))
        return 1 / next(places, float("inf")) if has_relevant(query) else None

    found = rows("select * from rankmart__evidence where dimension <> 'language'")
    assert len(found) == 3 * 3
    for row in found:
        names = [name for name in (row["system_name"], row["baseline_name"]) if name]
        members = {
            q: hits for q, (band, hits) in queries.items() if row["segment"] in ("all", band)
        }
        counts = Counter(status(query, names) for query in members)
        assert len(counts) == len(STATUSES)
        assert row["n_intended"] == len(members)
        for name in STATUSES:
            weight = sum(hits for q, hits in members.items() if status(q, names) == name)
            assert row[f"n_{name}"] == counts[name]
            assert row[f"{name}_share"] == pytest.approx(weight / sum(members.values()))
        for column, extremes in [("value_min", (0, 1)), ("value_max", (1, 0))]:
            sides = {
                q: [mrr(n, q, x) for n, x in zip(names, extremes, strict=False)]
                for q in members
                if q in sampled
            }
            deltas = {
                q: (own or 0) - sum(filter(None, other))
                for q, (own, *other) in sides.items()
                if {own, *other} != {None}
            }
            mean = sum(members[q] * d for q, d in deltas.items()) / sum(members[q] for q in deltas)
            assert row[column] == pytest.approx(mean)
    assert values(
        "select value - delta from rankmart__evidence join rankmart__comparisons"
        " using (system_name, baseline_name) where dimension = 'all'"
    ) == [(pytest.approx(0, abs=1e-12),)]


def test_an_absent_query_is_unknown_and_an_empty_one_is_a_zero():
    base = run("base", lost=range(10, 20))
    assert gate(base, run("new", lost=range(10, 20), empty=[10]), max_drop=0.01)[0] == "fail"
    verdict, reason = gate(base, run("new", lost=range(10, 20), absent=[10]), max_drop=0.01)
    assert verdict == "inconclusive"
    assert (
        "1 absent or failed queries could decide: the drop could lie from -0.0250 to 0.0250"
        in reason
    )
    assert "But absent or failed queries could decide it" in cli("build", code=3).stdout
    # Too few to decide, either way.
    assert gate(base, run("new", absent=[10]), max_drop=0.01)[0] == "pass"
    assert gate(base, run("new", lost=range(20), absent=[10]), max_drop=0.01)[0] == "fail"


def test_on_shared_queries_a_drop_fails_and_the_floor_still_guards_a_pass():
    short = run("base", absent=range(10))
    verdict, reason = gate(short, run("new", lost=range(20)), max_drop=0, shared_queries=True)
    assert (verdict, "0.5000 worse than for base (10 of 20" in reason) == ("fail", True)
    assert values(
        "select mean, n_queries, n_nothing_relevant from rankmart__system_metrics order by 2"
    ) == [
        (1, 10, 0),
        (0.5, 20, 0),
    ]
    assert (
        "10 of 20 queries are absent" in gate(short, run("new"), max_drop=0, shared_queries=True)[1]
    )
    cli("gate", "--min-present", 0.5)


def test_each_floor_relaxes_its_own_kind():
    runs = run("base", lost=range(20)), run("new", failed=range(5))
    assert "5 of 20 queries failed" in gate(*runs, max_drop=0, min_coverage=0, min_present=0)[1]
    cli("gate", "--min-answered", 0.75)
    assert gate(runs[0], run("new", failed=[1, 2]), max_drop=0, min_coverage=0.95)[0] == "pass"
    cli("gate", "--min-answered", 0.95, code=3)


def test_labels_on_queries_that_do_not_count_hide_no_gaps():
    labels = {query: {"good": 0, "dull": 0} for query in QUERIES} | {"q0": {"other": 3}}
    assert (
        "Only 0% of the results"
        in gate(run("base"), run("new"), qrels=grades(**labels), max_drop=0)[1]
    )


def test_a_sample_must_not_miss_the_traffic():
    queries = pl.DataFrame({"query_id": QUERIES, "hits": [1000] + [1] * 19})
    runs, settings = (run("base"), run("new", lost=[0])), {"queries": queries, "weight": "hits"}
    found = {gate(*runs, **settings, sample=8, seed=seed, max_drop=0.01) for seed in range(4)}
    assert {verdict for verdict, _ in found} == {"fail", "inconclusive"}
    assert any("misses busy queries that carry 98%" in reason for _, reason in found)


def test_against_a_reference_absent_and_empty_differ_too():
    for name, missing in [("absent", {"absent": range(3)}), ("empty", {"empty": range(3)})]:
        rankmart.evaluate(runs={"s": run("s", **missing)}, qrels=QRELS, metric="mrr", db="main.db")
        cli("export", "--db", "main.db", "--output", f"{name}.duckdb")
    worse = run("s", lost=range(3, 8))
    assert gate(worse, max_drop=0, reference="empty.duckdb")[0] == "pass"
    assert (
        "could lie from -0.0250 to 0.1250" in gate(worse, max_drop=0, reference="absent.duckdb")[1]
    )
    assert values(
        "select n_absent, n_compared from rankmart__reference_evidence where dimension = 'all'"
    ) == [(3, 17)]
    assert gate(worse, max_drop=0, reference="absent.duckdb", shared_queries=True)[0] == "fail"


def test_absent_queries_win_no_pairwise_verdict():
    inputs = {
        "queries": pl.DataFrame({"query_id": QUERIES, "query_text": "good"}),
        "docs": pl.DataFrame({"doc_id": ["good", "dull"], "title": ["good", "dull"]}),
    }
    rule = {"pairwise_judge": "mock", "min_win_rate": 0.5, "trust_judges": True} | inputs
    assert gate(run("base", empty=range(3)), run("new", lost=[5, 6]), **rule)[0] == "pass"
    assert (
        "3 absent or failed"
        in gate(run("base", absent=range(3)), run("new", lost=[5, 6]), **rule)[1]
    )
    failing = run("new", failed=range(1, 20))
    assert (
        "19 of 20 queries failed" in gate(run("base", lost=[0]), failing, min_coverage=0, **rule)[1]
    )


def test_judges_alone_keep_a_bad_query_in_a_floors_mean():
    votes = grades(**{q: {"good": 3 * (n < 5), "dull": 0} for n, q in enumerate(QUERIES)})
    verdict, reason = gate(run("s", empty=[19]), qrels=None, judgments=votes, min=0.9)
    assert (verdict, reason[:13]) == ("fail", "mrr is 0.2500")
    assert values("select mean from rankmart__system_metrics") == [(1,)]


def test_a_relation_can_give_a_query_as_empty_or_failed():
    listed = (
        "('s', 'a', 'x', 1, null), ('s', 'b', null, null, null), ('s', 'c', null, null, 'failed')"
    )

    def relations(more=""):
        return {
            "runs": f"from (values {listed}{more}) t(system_name, query_id, doc_id, rank, status)",
            "qrels": "select unnest(['a', 'b', 'c', 'd']) as query_id, 'x' as doc_id, 3 as grade",
        }

    with built_on(relations(), metric="mrr") as select:
        assert select("select n_results, is_failed, is_absent from {lists} order by query_id") == [
            (1, False, False),
            (0, False, False),
            (None, True, False),
            (0, False, True),
        ]
        assert select("select mean from {system_metrics}") == [(pytest.approx(1 / 3),)]
    for row in ["'a', null, null, null", "'d', null, 1, null", "'d', null, null, 'timeout'"]:
        with pytest.raises(InputError, match="null"), built_on(relations(f", ('s', {row})")):
            pass
