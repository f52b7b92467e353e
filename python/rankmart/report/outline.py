"""What the terminal, the Markdown and the page all say, picked out of the summary."""

from collections.abc import Iterable

from rankmart.common.formatting import count, number
from rankmart.report.records import Record
from rankmart.report.summary import Summary
from rankmart.report.wording import ABOUT_METRICS, CAVEATS, FINDINGS

_GATE_ORDER = ("fail", "inconclusive", "pass")
_BEST_FIRST = ("better", "not established", "no detectable difference", "worse", None)
_MISSING_QUERIES = ("absent_queries", "few_queries_compared")
# For each caution, the others about the same system that only follow from it.
_CONSEQUENCES = {
    "query_ids_differ": ("unscored_queries", "no_query_overlap", *_MISSING_QUERIES),
    "doc_ids_differ": ("low_coverage", "gaps_could_flip"),
    "low_coverage": ("gaps_could_flip",),
    "missing_could_decide": _MISSING_QUERIES,
}


def has_metrics(summary: Summary) -> bool:
    return any(row["mean"] is not None for row in summary["system_metrics"])


def is_pairwise_only(summary: Summary) -> bool:
    return bool(summary["pairwise"]) and not has_metrics(summary)


def is_unlabelled(summary: Summary) -> bool:
    return any(row["code"] == "no_labels" for row in summary["cautions"])


def cautions(summary: Summary) -> list[Record]:
    """Returns the cautions to show, with one for each cause. The table keeps them all."""
    moot = ABOUT_METRICS if is_pairwise_only(summary) or is_unlabelled(summary) else ()
    if summary["corrected_metrics"] and all(
        r["raw_mean"] is None for r in summary["system_metrics"]
    ):
        moot = ABOUT_METRICS
    rows = [row for row in summary["cautions"] if row["code"] not in moot]
    explained = {
        (code, row["system_name"]) for row in rows for code in _CONSEQUENCES.get(row["code"], ())
    }
    return [row for row in rows if (row["code"], row["system_name"]) not in explained]


def query_count(summary: Summary) -> str:
    """Words the number of queries. A query without labels is in the query set, but in no mean."""
    evaluation = summary["evaluation"]
    n_queries = evaluation["n_queries"]
    means = by_system(summary["system_metrics"], evaluation["primary_metric"]).values()
    n_scored = max((row["n_queries"] for row in means), default=0)
    whole = f"{count(n_queries)} {'query' if n_queries == 1 else 'queries'}"
    return f"{count(n_scored)} of {whole} scored" if 0 < n_scored < n_queries else whole


def scope(summary: Summary) -> list[str]:
    """The suite and the data date, unless they are the default suite and the day of the build."""
    evaluation = summary["evaluation"]
    suite, date = evaluation["suite"], evaluation["as_of_date"]
    facts = [] if suite == "default" else [f"suite {suite}"]
    return facts if evaluation["evaluated_at"].startswith(date) else [*facts, f"data of {date}"]


def by_system(rows: Iterable[Record], metric: str) -> dict[str, Record]:
    return {row["system_name"]: row for row in rows if row["metric"] == metric}


def verdicts(summary: Summary) -> list[Record]:
    """Returns the verdicts with their comparisons, regressions and large changes first."""
    if is_pairwise_only(summary) or is_unlabelled(summary):
        return []
    compared = by_system(summary["comparisons"], summary["evaluation"]["primary_metric"])
    rows = [row | compared[row["system_name"]] for row in summary["verdicts"]]
    return sorted(rows, key=lambda r: (list(FINDINGS).index(r["verdict"]), -abs(r["delta"] or 0)))


def best_first(summary: Summary) -> list[Record]:
    """Returns the verdicts with the winners first, and the best system within each kind."""
    metric = summary["evaluation"]["primary_metric"]
    sign = -1 if is_higher_better(summary, metric) else 1
    rows = verdicts(summary)
    return sorted(rows, key=lambda r: (_BEST_FIRST.index(r["verdict"]), sign * (r["delta"] or 0)))


def headline(summary: Summary) -> str:
    return "; ".join(findings(summary))


def findings(summary: Summary) -> list[str]:
    """Returns the answer as clauses. The first says which system wins, or that none does."""
    baseline, metric = (summary["evaluation"][k] for k in ("baseline_name", "primary_metric"))
    if found := best_first(summary):
        codes = {row["code"] for row in summary["cautions"]}
        if all(row["verdict_basis"] == "audit" for row in found):
            codes -= {code for code, c in CAVEATS.items() if "audit_corrects" in c}
        caveats = [
            c["clause"] for code, c in CAVEATS.items() if code in codes and "in_headline" in c
        ]
        audited = ["by the audit"] * any(row["verdict_basis"] == "audit" for row in found)
        return _answer(found, baseline) + audited + [f"but {caveat}" for caveat in caveats[:1]]
    if summary["pairwise"]:
        return [f"Pairwise preferences against {baseline}"]
    if is_unlabelled(summary):
        return [
            f"{row['system_name']} ranks {count(row['n_changed'])} of {count(row['n_queries'])}"
            f" queries differently from {baseline}"
            for row in summary["overlap"][:3]
        ] or ["There are no labels to score with"]
    if baseline is None:
        return ["The judges were scored, with no system to compare"]
    mean = by_system(summary["system_metrics"], metric).get(baseline, {}).get("mean")
    score = f"{baseline} scores {number(mean)} on {metric}"
    referenced = list(by_system(summary["reference_comparisons"], metric).values())
    return [*_clauses(referenced, "the reference evaluation"), score]


def _answer(rows: list[Record], baseline: str) -> list[str]:
    best, *others = rows
    if best["verdict"] == "better":
        return _clauses([best], baseline) + _clauses(others, baseline, winners="other systems")
    no_winner = [f"No system is shown to be better than {baseline}"] if others else []
    return no_winner + _clauses(rows, baseline)


def _clauses(rows: list[Record], other: str, winners: str = "systems") -> list[str]:
    """Returns one clause for each kind of verdict."""
    clauses = []
    for kind in _BEST_FIRST:
        one, many, finding = FINDINGS[kind]
        if names := [row["system_name"] for row in rows if row["verdict"] == kind]:
            several = f"{len(names)} {winners if kind == 'better' else 'systems'} {many}"
            subject = f"{names[0]} {one}" if len(names) == 1 else several
            clauses.append(f"{subject} {finding} {other}")
    return clauses


def gate_rules(summary: Summary) -> list[Record]:
    """Returns the gate's rules, with those that need attention first."""
    rules = summary["gate"]["rules"] if summary["gate"] else []
    return sorted(rules, key=lambda rule: _GATE_ORDER.index(rule["verdict"]))


def standings(summary: Summary, metric: str) -> list[Record]:
    """Everything about each system on one metric, best first."""
    tables = {
        key: by_system(summary[table], metric)
        for key, table in [
            ("comparison", "comparisons"),
            ("corrected", "corrected_metrics"),
            ("unknowns", "unknowns"),
        ]
    }
    baseline = summary["evaluation"]["baseline_name"]
    coverage = {row["system_name"]: row["coverage"] for row in summary["coverage"]}
    rows = [
        row
        | {"coverage": coverage.get(name), "is_baseline": name == baseline}
        | {key: of.get(name) for key, of in tables.items()}
        for name, row in by_system(summary["system_metrics"], metric).items()
    ]
    sign = -1 if is_higher_better(summary, metric) else 1
    rows.sort(key=lambda row: (row["mean"] is None, sign * (row["mean"] or 0)))
    places = {name: row["place"] for name, row in by_system(summary["leaderboard"], metric).items()}
    return sorted(rows, key=lambda row: places.get(row["system_name"], len(rows) + 1))


def is_higher_better(summary: Summary, metric: str) -> bool:
    return any(row["higher_is_better"] for row in summary["metrics"] if row["metric"] == metric)


def segments(summary: Summary, metric: str) -> dict[str, dict[str, dict[str, Record]]]:
    """Returns means by dimension, segment and system. A single language is left out."""
    found: dict[str, dict[str, dict[str, Record]]] = {}
    for row in summary["segment_metrics"]:
        if row["metric"] == metric:
            dimension = found.setdefault(row["dimension"], {})
            dimension.setdefault(row["segment"], {})[row["system_name"]] = row
    return {name: parts for name, parts in found.items() if name != "language" or len(parts) > 1}


def judges(summary: Summary) -> list[Record]:
    """Returns the judges with the best first, and the panel last."""
    return sorted(
        summary["judge_scorecard"],
        key=lambda row: (row["is_panel"], row["kappa"] is None, -(row["kappa"] or 0)),
    )


def checked_pairs(judge: Record) -> str:
    """The pairs that a judge's kappa describes."""
    return f"{count(judge['n_pairs'])} {'audited' if judge['checked_on'] == 'audit' else 'gold'}"


def kappa_scope(summary: Summary) -> str:
    """Returns a caution if the judges fill gaps but are measured on other pairs."""
    on_gold = any(row["checked_on"] == "gold" for row in summary["judge_scorecard"])
    if not (on_gold and any(row["n_judge"] for row in summary["coverage"])):
        return ""
    return (
        "The gold pairs may be unlike the gaps that the judges fill. An audit measures the judges"
        " on those gaps."
    )


def paid_costs(summary: Summary) -> list[Record]:
    return [row for row in summary["judge_costs"] if row["price_source"] != "free"]


def weighting(summary: Summary) -> str:
    weight = summary["settings"].get("weight")
    if not weight or weight.lower() in ("none", "false"):
        return ""
    return f"Means and deltas are weighted by the queries' column {weight}."


def is_within_pool(summary: Summary, metric: str) -> bool:
    """Whether coverage was measured on all the results that the metric counts."""
    k = next(row["k"] for row in summary["metrics"] if row["metric"] == metric)
    return bool(k and k <= summary["evaluation"]["pool_depth"])
