"""One evaluation on rankmart's own DuckDB and on another engine, compared table by table."""

import polars as pl
from polars.testing import assert_frame_equal

import rankmart
from rankmart.warehouse.location import find_target
from support.click_logs import simulated_log
from support.collections import long_frame, random_collection, run_frames
from support.plain_metrics import FAMILIES

TABLES = (
    "queries query_segments labels votes panel pool results coverage query_metrics system_metrics"
    " segment_metrics comparisons pairwise unknowns labelling_queue agreement confusion"
    " judge_scorecard corrected_metrics corrected_comparisons reference_deltas gate"
    " evidence reference_evidence trend history_query_metrics"
    " leaderboard pair_comparisons holdout segment_comparisons query_contributions result_changes"
    " missed_documents query_overlap overlap"
    " position_bias click_rates online_metrics online_comparisons"
    " history_verdicts history_gate query_facts estimates audit_rounds"
    " diagnosis causes opportunities loss_patterns repeats fusions fusion_grid"
)


def dl2019_with_awkward_ids(dl2019):
    """A third of DL 2019's runs, and queries with ties between mixed-case and Persian ids."""
    files = sorted((dl2019 / "runs").iterdir())
    files = [file for n, file in enumerate(files) if n % 3 == 0 or file.stem == "bm25base_p"]
    runs, qrels = random_collection(11, n_queries=20, n_systems=1)
    qrels = {query: {d: min(g, 3) for d, g in labels.items()} for query, labels in qrels.items()}
    return {
        # Last by name too, which is how a relation's systems are ordered.
        "runs": [*files, run_frames(runs)["s0"].with_columns(system_name=pl.lit("z"))],
        "qrels": [dl2019 / "stale-qrels.txt", long_frame(qrels, "grade")],
        "judgments": dl2019 / "judges",
        "baseline": "bm25base_p",
        "metric": ["ndcg@10", *FAMILIES[1:]],
        "min": 0.5,
        "min_kappa": 0.3,
        "as_of": "2026-01-03",
    }


def shop_with_every_setting():
    runs, qrels = random_collection(12, n_queries=60, n_systems=3)
    log = simulated_log({name: runs[name] for name in ("s0", "s1")}, qrels, 4000)
    qrels = {q: {d: min(g * 1.2, 3.0) for d, g in labels.items()} for q, labels in qrels.items()}
    texts = [
        "Red\\ 'lamp' -- C:\\';",
        "كفش ورزشي براي دويدن",
        "حذاء للرجال",
        "кроссовки",
        "운동화",
        "CAFÉ ۴۲",
    ]
    docs = sorted({doc for run in runs.values() for ranking in run.values() for doc in ranking})
    return {
        "runs": run_frames(runs),
        "qrels": long_frame(qrels, "grade"),
        "queries": pl.DataFrame(
            [(q, texts[i % 6], "abc"[i % 7 % 3], i * i + 0.5) for i, q in enumerate(qrels)],
            ["query_id", "query_text", "band", "searches"],
            orient="row",
        ),
        "docs": pl.DataFrame(
            [(doc, f'{texts[i % 6]}\n"{i}"', texts[i % 5]) for i, doc in enumerate(docs)],
            ["doc_id", "title", "brand"],
            orient="row",
        ),
        "clicks": log,
        "baseline": "s0",
        "fuse": "mix=zscore,of=s0+s2,weights=1+2",
        "repeats_by": "brand",
        "judge": ["mock", "mock=noise=0.5"],
        "pairwise_judge": "mock",
        "aggregate": "median",
        "fractional_grades": True,
        "gain": {1: 0.01, 2: 0.1, 3: 1},
        "metric": ["ndcg@5", "err@5", "bpref", "ndcg@5:judged", "map:rel1"],
        "holdout": "40%",
        "sample": "70%",
        "sample_by": "band",
        "stratify": ["band", "band+language"],
        "weight": "searches",
        "segment": {"odd": "searches > 900 or query_text ilike '%LAMP%'"},
        "depth": 20,
        "as_of": "2026-01-03",
        "test": "t",
        "doc_column": ["title", "brand"],
        "calibration_sample": 150,
        "audit": long_frame(
            {q: dict.fromkeys(docs[:-1], 1) | {docs[-1]: 3} for q in list(qrels)[::3]}, "grade"
        ),
        "max_drop": ["0.01", "0.01,by=band"],
        "min_kappa": 0.1,
        "min_win_rate": 0.5,
        "significant_only": True,
    }


def tables(**location):
    """On one connection, since each `rankmart.sql` would parse the project again."""
    with find_target(**location).connect(read_only=True) as connection:
        trend = connection.ref("rankmart__trend")
        last = f"where evaluation_id in (select evaluation_id from {trend})"
        kept = {"history_verdicts": last, "history_gate": last}
        return [
            connection.frame(
                f"select * from {connection.ref(f'rankmart__{name}')} {kept.get(name, '')}"
            )
            for name in TABLES.split()
        ]


def assert_same_tables(filled=(), **location):
    """After the same evaluation has run in both places."""
    for name, ours, theirs in zip(TABLES.split(), tables(), tables(**location), strict=True):
        assert ours.height or name not in filled, name
        # Ids and times differ, and the gate's settings name the reference by its id.
        differing = ("settings", "evaluation_id", "evaluated_at", "decided_at")
        ours, theirs = (frame.drop(differing, strict=False) for frame in (ours, theirs))
        keys = [column for column, kind in ours.schema.items() if kind != pl.Float64]
        ours, theirs = ours.sort(keys), theirs.cast(ours.schema).sort(keys)
        assert theirs[keys].rows() == ours[keys].rows(), name
        assert_frame_equal(theirs, ours, rel_tol=0, abs_tol=1e-9)


def _filled_by(arguments):
    """Two empty tables agree whatever the SQL."""
    filled = ["labels", "query_metrics", "system_metrics", "comparisons", "unknowns"]
    filled += ["leaderboard", "pair_comparisons", "result_changes", "query_overlap"]
    filled += ["diagnosis", "causes", "opportunities"]
    for argument, names in [
        ("min_kappa", ["votes", "panel", "agreement", "judge_scorecard", "gate"]),
        ("holdout", ["holdout", "segment_comparisons"]),
        ("clicks", ["position_bias", "click_rates", "online_metrics", "online_comparisons"]),
        ("fuse", ["fusions"]),
        ("repeats_by", ["repeats", "loss_patterns"]),
        ("pairwise_judge", ["pairwise"]),
        ("audit", ["corrected_metrics", "corrected_comparisons"]),
    ]:
        filled += names if argument in arguments else []
    return filled


def assert_engine_agrees(shop, arguments):
    """From files, and then with the runs as a relation that has only their scores to go by."""
    shop.set_vars(rankmart_features="all")
    for location in ({}, shop.keywords):
        rankmart.evaluate(**arguments, **location)
    assert_same_tables(_filled_by(arguments), **shop.keywords)

    store = "{{ target.schema }}.rankmart_store__"
    shop.add_vars(
        rankmart_runs=f"(select input_name as system_name, query_id, doc_id, score"
        f" from {store}results inner join {store}lists using (load_id, list_number)"
        f" inner join {store}selections using (load_id)"
        " where generation = 1) as own"
    )
    against_first = {"reference": 1} if "max_drop" in arguments else {}
    if against_first:
        rankmart.evaluate(**arguments, **against_first)
    rankmart.evaluate(**arguments | {"runs": None}, **against_first, **shop.keywords)
    assert_same_tables(**shop.keywords)
