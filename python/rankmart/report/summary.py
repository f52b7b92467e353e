"""The summary of an evaluation, which the terminal, watch mode and the reports all show.

As report.json it is a public format, so every column is named here: one added to a table does not
slip in.
"""

import math
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from rankmart.report.diagnosis import read_diagnoses
from rankmart.report.gate import overall
from rankmart.report.records import Record, plain, records
from rankmart.report.wording import verdict
from rankmart.warehouse.results import Results

Summary = dict[str, Any]

# Raised when a key is removed or changes its meaning. Adding one does not raise it.
FORMAT_VERSION = 3
_KEPT_EVALUATIONS = 50
_TREND_DAYS = 90
_SHOWN_QUERIES = 10

_ESTIMATE = "estimate ci_low ci_high n_audited n_queries reason n_graded_pairs"
# For each table, the columns that order its rows, and its other columns.
_TABLES = {
    "coverage": (
        "system_name",
        "coverage n_queries n_failed_queries n_zero_result_queries n_results n_gold n_judge"
        " n_unlabelled",
    ),
    "cautions": ("severity code system_name message", ""),
    "system_metrics": ("metric system_name", "mean ci_low ci_high n_queries basis raw_mean"),
    "comparisons": (
        "metric system_name",
        "baseline_name verdict delta ci_low ci_high p_value p_adjusted wins ties losses n_queries"
        " verdict_basis test_method equivalence raw_delta human_low human_high open_because",
    ),
    "unknowns": (
        "metric system_name",
        "delta_min delta_max verdict_could_flip min_detectable_delta target_delta queries_needed",
    ),
    "corrected_metrics": ("metric system_name", _ESTIMATE),
    "corrected_comparisons": (
        "metric system_name",
        f"baseline_name {_ESTIMATE} p_adjusted labels_needed",
    ),
    "segment_metrics": ("metric dimension segment system_name", "mean delta n_queries"),
    "leaderboard": (
        "metric place",
        "system_name mean is_baseline is_tied_with_best delta_from_best p_adjusted",
    ),
    "holdout": (
        "metric",
        "system_name baseline_name selection_delta n_selection_queries verdict delta ci_low ci_high"
        " p_value n_queries",
    ),
    "segment_comparisons": (
        "metric dimension segment system_name",
        "verdict delta ci_low ci_high p_value p_adjusted contribution n_queries",
    ),
    "fusions": (
        "system_name",
        "sources is_search method k weights metric mean best_source delta ci_low ci_high"
        " p_adjusted verdict recipe spec opensearch elasticsearch",
    ),
    "fusion_grid": (
        "system_name variant_number",
        "method k weights first_weight mean coverage n_folds_chosen is_best",
    ),
    "overlap": ("system_name", "jaccard rbo n_changed n_queries"),
    "reference_comparisons": (
        "metric system_name",
        "reference_name reference_number verdict mean reference_mean delta ci_low ci_high"
        " p_adjusted label_delta n_queries n_changed_rankings",
    ),
    "judge_scorecard": (
        "judge_name",
        "is_panel is_validated n_pairs exact_agreement kappa kappa_ci_low kappa_ci_high"
        " kappa_quadratic alpha_ordinal mean_bias kendall_tau spearman_rho reason checked_on"
        " cost_per_1000",
    ),
    "segment_agreement": (
        "dimension segment judge_name",
        "n_pairs exact_agreement kappa mean_bias",
    ),
    "confusion": ("judge_name language gold_grade judge_grade", "n_pairs"),
    "pairwise": (
        "judge_name system_name",
        "baseline_name wins ties losses inconsistent n_unjudged win_rate ci_low ci_high p_value",
    ),
}
_EVIDENCE = (
    "baseline_name n_intended n_compared n_failed n_absent n_unlabelled n_nothing_relevant"
    " n_not_sampled compared_share value_min value_max"
)
_ONLINE = {
    "online_metrics": "value ci_low ci_high n_searches",
    "online_comparisons": "baseline_name verdict delta ci_low ci_high p_value p_adjusted",
}
_GATE = "verdict rule system_name judge_name metric dimension segment value limit_value reason"
_COSTS = (
    "model prompt_version n_calls n_failed input_tokens output_tokens cost_usd known_cost_usd"
    " price_source"
)
_EVALS = (
    "is_ranking n_cases n_repeats n_failed_trials n_calls n_cached_calls input_tokens"
    " output_tokens cost_usd mean_latency_ms"
)
_SCORERS = "scorer n_cases n_scored is_validated n_human human_mean_error human_correlation"
_NOT_IN_JSON = ("evals", "scorers", "is_complete", "most_changed")
_SEVERITIES = {"warning": 0, "note": 1}


class _Reader:
    """Sorts in Python, since warehouses disagree on the order of text."""

    def __init__(self, results: Results) -> None:
        self.connection = results.connection
        self.ref = results.ref
        self.places: dict[str, Mapping[str, int]] = {"severity": _SEVERITIES}

    def read(self, table: str, keys: str, others: str = "", where: str = "") -> list[Record]:
        columns = ", ".join(f"{keys} {others}".split())
        source = self.ref(f"rankmart__{table}")
        query = f"select distinct {columns} from {source}" + (f" where {where}" if where else "")
        return sorted(
            records(self.connection, query),
            key=lambda row: [self._place(key, row[key]) for key in keys.split()],
        )

    def named(self, table: str, order: str, name: str, others: str) -> list[Record]:
        """From now on, these names sort in the order in which the user gave them."""
        rows = self.read(table, order, f"{name} {others}")
        self.places[name] = {row[name]: row.pop(order) for row in rows}
        return rows

    def _place(self, column: str, value: Any) -> tuple[bool, float, Any]:
        return value is not None, self.places.get(column, {}).get(value, math.inf), value


def read_summary(results: Results) -> Summary:
    connection, settings = results.connection, results.settings
    reader = _Reader(results)
    this = f"evaluation_id = {connection.literal(settings['invocation_id'])}"
    facts = "evaluated_at git_commit git_branch git_dirty baseline_name primary_metric n_queries"
    evaluation = reader.read("evaluations", "evaluation_id evaluation_number", facts, this)[0]
    of_settings = ("threshold", "pool_depth", "min_votes", "suite")
    evaluation |= {name: settings[name] for name in of_settings}
    evaluation["as_of_date"] = str(settings.get("as_of_date", evaluation["evaluated_at"]))[:10]

    tables = {
        "systems": reader.named("systems", "system_order", "system_name", "is_baseline"),
        "metrics": reader.named("metrics", "metric_order", "metric", "higher_is_better k"),
    }
    tables |= {name: reader.read(name, *columns) for name, columns in _TABLES.items()}
    tables["evidence"] = reader.read(
        "evidence", "metric system_name", _EVIDENCE, "statistic = 'delta' and dimension = 'all'"
    )
    tables["agreement"] = reader.read(
        "agreement",
        "comparison judge_name other_name statistic",
        "value ci_low ci_high n_pairs",
        "comparison in ('judges', 'gold_delta') and language = 'all'",
    )
    for name, columns in _ONLINE.items():
        tables[name] = reader.read(name, "measure system_name", columns, "time_period = 'all'")
    rules = [{k: plain(row[k]) for k in _GATE.split()} for row in results.verdicts()]
    return {
        "format": "rankmart-report",
        "format_version": FORMAT_VERSION,
        "rankmart_version": version("rankmart"),
        "evaluation": evaluation,
        "verdicts": _verdicts(tables, evaluation["primary_metric"], settings["settings"]),
        "gate": {"verdict": overall(rules), "rules": rules} if rules else None,
        **tables,
        "judge_costs": reader.read(
            "judge_costs", "judge_name purpose", _COSTS, "is_last_evaluation"
        ),
        "history": _history(reader, evaluation),
        "trend": _trend(reader, evaluation),
        "settings": settings["settings"]
        | {
            name: settings["request"][name] or settings["settings"][name]
            for name in ("weight", "as_of")
        },
        "prompts": _prompts(reader, settings["settings"]),
        "inputs": reader.read(
            "history_inputs", "input_kind input_name fingerprint", "source_file", this
        ),
        "evals": reader.read("evals", "system_name", _EVALS),
        "scorers": reader.read("scorers", "system_name scorer_order", _SCORERS),
        "most_changed": _most_changed(reader, tables["cautions"]),
        "diagnosis": _diagnosis(results, tables["system_metrics"]),
        "is_complete": results.is_complete(),
    }


def on_metric(summary: Summary, metric: str) -> Summary:
    """Returns the summary as it would be if this were the primary metric."""
    return summary | {
        "evaluation": summary["evaluation"] | {"primary_metric": metric},
        "verdicts": _verdicts(summary, metric, summary["settings"]),
    }


def published(summary: Summary) -> Summary:
    """Returns what report.json holds, which has nothing about single queries."""
    kept = {key: value for key, value in summary.items() if key not in _NOT_IN_JSON}
    if diagnosis := summary["diagnosis"]:
        kept["diagnosis"] = {k: v for k, v in diagnosis.items() if k != "opportunities"}
    return kept


def _diagnosis(results: Results, means: list[Record]) -> Record | None:
    """Returns the diagnosis if there is one system, which has a score and loses something."""
    systems = {row["system_name"] for row in means}
    if len(systems) != 1 or all(row["mean"] is None for row in means):
        return None
    (diagnosis,) = read_diagnoses(results, [*systems])
    return diagnosis if diagnosis["causes"] else None


def _verdicts(tables: Mapping[str, list[Record]], metric: str, settings: Record) -> list[Record]:
    def of(table: str, system: str) -> Record:
        rows = (r for r in tables[table] if (r["system_name"], r["metric"]) == (system, metric))
        return next(rows, {})

    verdicts = []
    for row in (row for row in tables["comparisons"] if row["metric"] == metric):
        system = row["system_name"]
        others = (of(table, system) for table in ("unknowns", "evidence"))
        text = verdict(row, tables["cautions"], settings["target_delta"], *others)
        verdicts.append({"system_name": system, "verdict": row["verdict"], "text": text})
    return verdicts


def _most_changed(reader: _Reader, cautions: list[Record]) -> list[Record]:
    """Returns the queries whose results changed most, but only if there are no labels."""
    if not any(row["code"] == "no_labels" for row in cautions):
        return []
    return records(
        reader.connection,
        "select o.query_id, query_text, system_name, jaccard, rbo"
        f" from {reader.ref('rankmart__query_overlap', 'o')}"
        f" inner join {reader.ref('rankmart__queries', 'q')} on o.query_id = q.query_id"
        " where is_changed order by (1 - rbo) * weight_share desc, o.query_id, system_name"
        f" limit {_SHOWN_QUERIES}",
    )


def _history(reader: _Reader, evaluation: Record) -> list[Record]:
    """The primary metric of today's systems, over the latest evaluations."""
    ref = reader.ref
    rows = records(
        reader.connection,
        "select e.evaluation_number, e.evaluated_at, e.as_of_date, e.git_commit, h.system_name,"
        " h.metric, h.mean, h.ci_low, h.ci_high, h.n_queries"
        f" from {ref('rankmart__history', 'h')}"
        f" inner join {ref('rankmart__evaluations', 'e')} on h.evaluation_id = e.evaluation_id"
        f" where h.metric = {reader.connection.literal(evaluation['primary_metric'])}"
        " and h.dimension = 'all'"
        f" and coalesce(e.suite, 'default') = {reader.connection.literal(evaluation['suite'])}"
        f" and e.evaluation_number > {evaluation['evaluation_number'] - _KEPT_EVALUATIONS}"
        f" and h.system_name in (select system_name from {ref('rankmart__systems')})",
    )
    places = reader.places["system_name"]
    return sorted(
        rows, key=lambda r: (r["evaluated_at"], r["evaluation_number"], places[r["system_name"]])
    )


def _trend(reader: _Reader, evaluation: Record) -> list[Record]:
    """Returns today's systems and metrics on each of the latest dates, up to today's data date."""
    own = (
        f"suite = {reader.connection.literal(evaluation['suite'])} and dimension = 'all'"
        f" and system_name in (select system_name from {reader.ref('rankmart__systems')})"
        f" and metric in (select metric from {reader.ref('rankmart__metrics')})"
    )
    figures = "evaluation_id mean ci_low ci_high n_queries"
    rows = reader.read("trend", "as_of_date metric system_name", figures, own)
    dates = sorted({r["as_of_date"] for r in rows if r["as_of_date"] <= evaluation["as_of_date"]})
    shown = set(dates[-_TREND_DAYS:])
    return [row for row in rows if row["as_of_date"] in shown]


def _prompts(reader: _Reader, settings: Record) -> list[Record]:
    """Reads the prompts from the whole ledger, since an evaluation that reuses replies makes no
    call.
    """
    if not (settings["judge"] or settings["pairwise_judge"]):
        return []
    ref = reader.ref
    current = " or ".join(
        f"(purpose = '{purpose}' and judge_name in (select judge_name from {ref(table)}))"
        for purpose, table in [("pointwise", "rankmart__votes"), ("pairwise", "rankmart__pairwise")]
    )
    keys = "judge_name purpose model model_version prompt_version"
    return reader.read("judge_calls", keys, where=f"status = 'ok' and ({current})")
