"""Fused systems and the search for the best one, against plain loops."""

import hashlib
import json
import os
import random
import statistics
import subprocess
from pathlib import Path

import polars as pl
import pytest

import rankmart
from support.collections import long_frame, random_collection, ranked
from support.commands import cli, values, write
from support.consumer import Consumer
from support.plain_metrics import in_order, plain_metric


def plain_fusion(lists, method, weights, k=None):
    fused = {}
    for scores, weight in zip(lists, weights, strict=True):
        numbers = list(scores.values())
        for rank, doc in enumerate(in_order(scores), start=1):
            if method == "rrf":
                worth = 1 / (k + rank)
            elif method == "minmax":
                worth = (scores[doc] - min(numbers)) / (max(numbers) - min(numbers) or 1)
            else:
                worth = (scores[doc] - statistics.fmean(numbers)) / (
                    statistics.pstdev(numbers) or 1
                )
            fused[doc] = fused.get(doc, 0) + worth * weight / sum(weights)
    return in_order({doc: round(score, 12) for doc, score in fused.items()})


def rankings(system, **location):
    query = f"select query_id, doc_id from rankmart__results where system_name = '{system}'"
    found = {}
    for query_id, doc in rankmart.sql(f"{query} order by rank", **location).rows():
        found.setdefault(query_id, []).append(doc)
    return found


def test_each_method_ranks_as_a_plain_loop_does():
    runs, qrels = random_collection(7, n_queries=40, n_systems=3)
    cases = {
        "rrf,of=s0+s1": (["s0", "s1"], "rrf", [1, 1], 60),
        "RRF, of = s2 + s0, k=0, weights=1+3": (["s2", "s0"], "rrf", [1, 3], 0),
        "min-max,of=s0+s1+s2,weights=0.2+0.3+0.5": (list(runs), "minmax", [2, 3, 5]),
        "zscore,of=s1+s2": (["s1", "s2"], "zscore", [1, 1]),
    }
    fuse = {f"f{number}": spec for number, spec in enumerate(cases)}
    rankmart.evaluate(runs=runs, qrels=qrels, fuse=fuse, pool_depth=100, test="t")
    for name, (sources, *recipe) in zip(fuse, cases.values(), strict=True):
        expected = {q: plain_fusion([runs[s].get(q, {}) for s in sources], *recipe) for q in qrels}
        assert rankings(name) == {query: docs for query, docs in expected.items() if docs}, name


def two_views(n_queries=40, seed=1):
    """Each run sees a document's grade through noise of its own, so that fusing them helps."""
    draw = random.Random(seed)
    qrels = {
        f"q{q}": {f"d{d}": draw.choice([0, 0, 0, 1, 2, 3]) for d in range(40)}
        for q in range(n_queries)
    }
    runs = {}
    for name, noise in [("bm25", 1.5), ("dense", 1.1)]:
        scores = {q: {d: g + draw.gauss(0, noise) for d, g in qrels[q].items()} for q in qrels}
        runs[name] = {q: {d: of[d] for d in in_order(of)[:25]} for q, of in scores.items()}
    return runs, qrels


def test_the_search_is_a_cross_validation_and_reports_out_of_fold():
    runs, qrels = two_views()
    weights = {query: 1 + number % 4 for number, query in enumerate(qrels)}
    queries = pl.DataFrame({"query_id": list(weights), "weight": list(weights.values())})
    evaluation = rankmart.evaluate(
        runs=runs, qrels=qrels, queries=queries, fuse="hybrid=best,of=bm25+dense", metric="ndcg@5"
    )
    grid = values(
        "select method, k, first_weight, mean, is_best from rankmart__fusion_grid"
        " order by variant_number"
    )
    by_variant = [
        {
            q: plain_metric(
                "ndcg@5",
                plain_fusion([run[q] for run in runs.values()], method, [share, 1 - share], k),
                labels,
            )
            for q, labels in qrels.items()
        }
        for method, k, share, *_ in grid
    ]

    def mean(scores, among):
        return sum(scores[q] * weights[q] for q in among) / sum(weights[q] for q in among)

    assert len(grid) == 60
    assert [row[3] for row in grid] == pytest.approx([mean(s, qrels) for s in by_variant])
    assert [row[3] for row in grid if row[4]] == [max(row[3] for row in grid)]
    fold = {q: int(hashlib.md5(f"fusion 0:{q}".encode()).hexdigest()[:13], 16) % 5 for q in qrels}
    out_of_fold = {}
    for query in qrels:
        others = [q for q in qrels if fold[q] != fold[query]]
        out_of_fold[query] = max(by_variant, key=lambda s: round(mean(s, others), 11))[query]
    assert values("select mean, best_source, verdict from rankmart__fusions") == [
        (pytest.approx(mean(out_of_fold, qrels)), "dense", "better")
    ]
    assert evaluation.system_metrics["system_name"].to_list() == ["bm25", "dense", "hybrid"]
    assert values("select count(distinct system_name) from rankmart__history") == [(3,)]

    # The printed recipe gives the variant that won.
    ((spec,),) = values("select spec from rankmart__fusions")
    again = rankmart.evaluate(
        runs=runs, qrels=qrels, queries=queries, fuse={"hybrid": spec}, metric="ndcg@5"
    )
    assert again.system_metrics["mean"][2] == pytest.approx(max(row[3] for row in grid))


def as_files(runs, qrels):
    for name, content in {**runs, "qrels": qrels}.items():
        write(f"{name}.json", json.dumps(content))
    return ("--qrels", "qrels.json", *(word for name in runs for word in ("--run", f"{name}.json")))


def test_the_recipe_is_printed_with_the_settings_of_search_engines():
    inputs = as_files(*two_views())
    cli("evaluate", *inputs, "--fuse", "a=minmax,of=bm25+dense,weights=1+3,depth=20")
    ((opensearch, elasticsearch),) = values(
        "select opensearch, elasticsearch from rankmart__fusions"
    )
    assert json.loads(opensearch)["phase_results_processors"] == [
        {
            "normalization-processor": {
                "normalization": {"technique": "min_max"},
                "combination": {
                    "technique": "arithmetic_mean",
                    "parameters": {"weights": [0.25, 0.75]},
                },
            }
        }
    ]
    linear = json.loads(elasticsearch)["retriever"]["linear"]
    assert (linear["rank_window_size"], linear["retrievers"][1]["weight"]) == (20, 0.75)

    printed = cli("evaluate", *inputs, "--fuse", "a=best,of=bm25+dense", "-o", "report").stdout
    for shown in (printed, *(Path(f"report/report.{x}").read_text() for x in ("html", "md"))):
        assert "so fusion helps" in shown and "Take the top 25 results of bm25 and dense" in shown


def test_the_search_says_when_labels_favour_its_winner_and_a_judge_fills_the_gaps():
    runs, qrels = two_views()
    gold = {q: {d: qrels[q][d] for d in in_order(runs["bm25"][q])[:10]} for q in qrels}
    search = {"runs": runs, "qrels": gold, "fuse": "hybrid=best,of=bm25+dense", "test": "t"}
    evaluation = rankmart.evaluate(**search)
    assert "fusion_follows_labels" in evaluation.cautions["code"]

    evaluation = rankmart.evaluate(**search, judgments={"judge": long_frame(qrels, "grade")})
    assert "fusion_follows_labels" not in evaluation.cautions["code"]
    assert values("select distinct coverage from rankmart__fusion_grid") == [(1,)]
    assert evaluation.coverage["coverage"].to_list() == [1, 1, 1]


def test_estimate_counts_the_new_results_of_a_fusion():
    inputs = as_files({"a": {"q": ["x", "z"]}, "b": {"q": ["y", "z"]}}, {"q": {"x": 3, "y": 0}})
    write("queries.csv", "query_id,query_text\nq,lamp")
    write("docs.csv", "doc_id,title\nx,Lamp\ny,Rug\nz,Desk lamp")
    cli("load", *inputs, "--queries", "queries.csv", "--docs", "docs.csv")
    settings = {"judge": "mock", "pool_depth": 1}
    assert rankmart.estimate(**settings).judges["calls"].sum() == 0
    assert rankmart.estimate(**settings, fuse="c=rrf,of=a+b").judges["calls"].sum() == 1
    rankmart.build(**settings, fuse="c=rrf,of=a+b")
    judged = "select doc_id, label_source from rankmart__results where system_name = 'c'"
    assert values(judged) == [("z", "judge")]


def test_a_fusion_fails_where_a_run_failed_and_can_be_a_reference():
    failed = pl.DataFrame({"query_id": ["q2"], "status": ["failed"]})
    runs = {
        "a": ranked(q1="x y", q2="x", q3="y"),
        "b": pl.concat([ranked(q1="y"), failed], how="diagonal"),
    }
    arguments = {"qrels": {q: {"x": 0, "y": 3} for q in ("q1", "q2", "q3")}, "metric": "mrr"}
    rankmart.evaluate(runs=runs, **arguments, fuse="c=best,of=a+b")
    lists = (
        "select n_results, is_failed from rankmart__lists where system_name = 'c' order by query_id"
    )
    assert values(lists) == [(2, False), (None, True), (1, False)]
    assert values("select distinct method from rankmart__fusion_grid") == [("rrf",)]

    rankmart.evaluate(runs=runs, **arguments, fuse="c=rrf,of=a+b,k=0,weights=9+1", reference=1)
    delta = "select delta from rankmart__reference_comparisons where system_name = 'c'"
    assert values(delta) == [(-0.25,)]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("c=borda,of=a+b", "names no method"),
        ("c=rrf,of=a", "two or more different runs"),
        ("c=rrf,of=a+a", "two or more different runs"),
        ("c=rrf,of=a+x", "names the run x, which does not exist. The runs are: a, b"),
        ("a=rrf,of=a+b", "has the name of a run"),
        ("c=best,of=a+b,k=3", "best does not take"),
        ("c=rrf,of=a+b,k=ten", "The k of c is ten"),
        ("c=rrf,of=a+b,weights=0,3+0,7", "one weight above 0 for each run"),
        ("c=minmax,of=a+b", "Use the method rrf"),
    ],
)
def test_a_bad_fusion_is_refused(spec, message):
    with pytest.raises(rankmart.RankmartError, match=message):
        rankmart.evaluate(
            runs={"a": {"q": ["x"]}, "b": {"q": ["y"]}}, qrels={"q": {"x": 1}}, fuse=spec
        )


def test_a_bare_dbt_build_on_postgres_searches_and_diagnoses_as_duckdb_does(postgres):
    runs, qrels = two_views()
    settings = {"fuse": {"hybrid": "best,of=bm25+dense"}, "baseline": "bm25", "test": "t"}
    shop = Consumer("postgres", bare=True)
    shop.set_vars(
        **{f"rankmart_{name}": value for name, value in settings.items()},
        rankmart_runs="analytics.runs",
        rankmart_qrels="analytics.qrels",
        rankmart_features=["fusion", "diagnosis"],
    )
    frames = (
        long_frame(run, "score").with_columns(system_name=pl.lit(n)) for n, run in runs.items()
    )
    shop.add_tables(runs=pl.concat(frames), qrels=long_frame(qrels, "grade"))
    assert "the best recipe for hybrid is this. Take the top 25" in shop.dbt("build")
    rankmart.evaluate(runs=runs, qrels=qrels, **settings)
    for query in (
        "select spec, mean, delta, verdict from rankmart__fusions",
        "select mean, n_folds_chosen from rankmart__fusion_grid order by variant_number",
        "select query_id, cause, loss, doc_id from rankmart__opportunities"
        " order by system_name, place",
    ):
        assert shop.values(query) == [pytest.approx(row) for row in values(query)]


FUSE_WITH_RANX = """
import json, sys
from ranx import Run, fuse
runs = [Run.from_file(path, kind="trec") for path in sys.argv[1:]]
weights = {"weights": [0.3, 0.7]}
print(json.dumps({
    "rrf": fuse(runs, norm=None, method="rrf").to_dict(),
    "minmax": fuse(runs, norm="min-max", method="wsum", params=weights).to_dict(),
    "zscore": fuse(runs, norm="zmuv", method="wsum", params=weights).to_dict(),
}))
"""


@pytest.mark.ranx
@pytest.mark.parametrize("target", ["duckdb", "postgres"], indirect=True)
def test_fused_rankings_equal_those_of_ranx_on_dl2019(dl2019, target):
    files = {"a": dl2019 / "runs" / "bm25base_p.run", "b": dl2019 / "runs" / "idst_bert_p1.run"}
    command = [os.environ["RANKMART_PEERS_PYTHON"], "-c", FUSE_WITH_RANX, *files.values()]
    theirs = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    location = Consumer(target, bare=True).keywords if target == "postgres" else {}
    fuse = {m: f"{m},of=a+b" + ",weights=0.3+0.7" * (m != "rrf") for m in theirs}
    rankmart.evaluate(
        runs=files, qrels=dl2019 / "qrels.txt", fuse=fuse, pool_depth=2000, **location
    )

    # A tie within a run leaves its ranks open, and so its part in reciprocal rank fusion.
    rows = [line.split() for file in files.values() for line in file.read_text().splitlines()]
    scores = pl.DataFrame([(r[5], r[0], float(r[4]), r[2]) for r in rows], orient="row")
    tied = {
        (query, doc) for _, query, _, doc in scores.filter(scores[:, :3].is_duplicated()).rows()
    }
    for method, expected in theirs.items():
        ours = rankings(method, **location)
        assert len(ours) == 43
        for query, docs in ours.items():
            assert set(docs) == set(expected[query])
            found = [expected[query][d] for d in docs if method != "rrf" or (query, d) not in tied]
            assert found == pytest.approx(sorted(found, reverse=True), abs=1e-9)
