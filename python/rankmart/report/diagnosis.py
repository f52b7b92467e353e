"""Reads the diagnosis of each system, and words it for the terminal and the reports."""

from collections import defaultdict
from collections.abc import Sequence

from rankmart.common.formatting import count, number, p_value
from rankmart.report.records import Record, records
from rankmart.warehouse.results import Results

CAUSES = {
    "no results": "There were no results",
    "nothing good known": "No good document is known",
    "not returned": "A better document was not returned",
    "ranked too low": "A better document was ranked too low",
    "failed": "The search failed",
}
CAUSES_HEADER = ("Cause", "Queries", "Unsure", "Share of the loss")
OPPORTUNITIES_HEADER = ("Query", "Cause", "Should have been shown", "Score", "Share of the loss")
PATTERNS_HEADER = (
    "Pattern",
    "Queries",
    "Mean loss",
    "Other queries",
    "Share of the loss",
    "Adj. p",
)
UNSURE = "A cause is unsure when a top result has no label, since that result may be a good one."
_SHOWN_PATTERNS = 10


def read_diagnoses(results: Results, systems: Sequence[str], n_queries: int = 10) -> list[Record]:
    """Returns each system's causes, opportunities, significant patterns and repeats."""

    def read(table: str, columns: str, rest: str = "") -> defaultdict[str, list[Record]]:
        """Reads all systems at once, since the table may be a view that is costly to compute."""
        query = f"select system_name, {columns} from {results.ref(f'rankmart__{table}')} {rest}"
        by_system = defaultdict(list)
        for row in records(results.connection, query):
            by_system[row.pop("system_name")].append(row)
        return by_system

    metrics = read("diagnosis", "max(metric) as metric", "group by system_name")
    causes = read("causes", "cause, n_queries, n_unsure, loss_share")
    opportunities = read(
        "opportunities",
        "query_id, query_text, cause, is_unsure, value, loss_share, doc_id, title, doc_rank",
        f"where place <= {n_queries:d} order by place",
    )
    patterns = read(
        "loss_patterns",
        "kind, pattern, n_queries, mean_loss, other_mean_loss, loss_share, p_adjusted",
        "where is_significant",
    )
    repeats = read(
        "repeats", "field, count(distinct query_id) as n_queries", "group by system_name, field"
    )
    return [
        {
            "system_name": system,
            "metric": next((row["metric"] for row in metrics[system]), None),
            "causes": _largest_first(causes[system], "cause"),
            "opportunities": opportunities[system],
            "patterns": _largest_first(patterns[system], "pattern"),
            "repeats": sorted(repeats[system], key=lambda row: row["field"]),
        }
        for system in systems
    ]


def _largest_first(rows: list[Record], name: str) -> list[Record]:
    return sorted(rows, key=lambda row: (-(row["loss_share"] or 0), row[name]))


def cause_rows(diagnosis: Record) -> list[list[str]]:
    return [
        [CAUSES[r["cause"]], count(r["n_queries"]), count(r["n_unsure"]), _share(r)]
        for r in diagnosis["causes"]
    ]


def _share(row: Record) -> str:
    """Rounds to the nearest percent, so that the causes add up to about 100%."""
    return "-" if row["loss_share"] is None else f"{row['loss_share']:.0%}"


def is_partly_unsure(diagnosis: Record) -> bool:
    return any(row["n_unsure"] for row in diagnosis["causes"])


def opportunity_rows(diagnosis: Record) -> list[list[str]]:
    rows = []
    for row in diagnosis["opportunities"]:
        rank = f" (rank {row['doc_rank']})" if row["doc_rank"] else ""
        rows.append(
            [
                row["query_text"] or row["query_id"],
                row["cause"] + rank + (", unsure" if row["is_unsure"] else ""),
                row["title"] or row["doc_id"] or "-",
                number(row["value"], digits=2),
                f"{row['loss_share']:.1%}",
            ]
        )
    return rows


def pattern_rows(diagnosis: Record) -> list[list[str]]:
    wording = {"word": 'queries with the word "{}"', "length": "queries of {}", "segment": "{}"}
    return [
        [
            wording[row["kind"]].format(row["pattern"]),
            count(row["n_queries"]),
            number(row["mean_loss"], digits=2),
            number(row["other_mean_loss"], digits=2),
            _share(row),
            p_value(row["p_adjusted"]),
        ]
        for row in diagnosis["patterns"][:_SHOWN_PATTERNS]
    ]


def closing_sentences(diagnosis: Record) -> list[str]:
    sentences = [UNSURE] if is_partly_unsure(diagnosis) else []
    if not diagnosis["patterns"]:
        sentences.append("No segment, query length or word loses significantly more than the rest.")
    for row in diagnosis["repeats"]:
        queries = (
            "1 query has" if row["n_queries"] == 1 else f"{count(row['n_queries'])} queries have"
        )
        sentences.append(
            f"{queries} the same {row['field']} more than once in the top results."
            " The table rankmart__repeats lists them."
        )
    return sentences
