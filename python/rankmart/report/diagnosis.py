"""Reads the diagnosis of each system, and words it for the terminal and the reports."""

from rankmart.common.formatting import count, number, p_value, percent
from rankmart.report.records import Record, records
from rankmart.warehouse.results import Results

CAUSES = {
    "no results": "There were no results",
    "nothing good known": "No good document is known",
    "not returned": "A good document was not returned",
    "ranked too low": "A good document was ranked too low",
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


def read_diagnosis(results: Results, system: str, n_queries: int = 10) -> Record:
    """Returns one system's causes, opportunities, significant patterns and repeats."""

    def read(table: str, columns: str, rest: str = "") -> list[Record]:
        return records(
            results.connection,
            f"select {columns} from {results.ref(f'rankmart__{table}')}"
            f" where system_name = {results.connection.literal(system)} {rest}",
        )

    causes = read("causes", "cause, n_queries, n_unsure, loss_share")
    patterns = read(
        "loss_patterns",
        "kind, pattern, n_queries, mean_loss, other_mean_loss, loss_share, p_adjusted",
        "and is_significant",
    )
    repeats = read("repeats", "field, count(distinct query_id) as n_queries", "group by field")
    return {
        "system_name": system,
        "metric": read("diagnosis", "max(metric) as metric")[0]["metric"],
        "causes": sorted(causes, key=lambda row: (-(row["loss_share"] or 0), row["cause"])),
        "opportunities": read(
            "opportunities",
            "query_id, query_text, cause, is_unsure, value, loss_share, doc_id, title, doc_rank",
            f"and place <= {n_queries:d} order by place",
        ),
        "patterns": sorted(patterns, key=lambda row: (-(row["loss_share"] or 0), row["pattern"])),
        "repeats": sorted(repeats, key=lambda row: row["field"]),
    }


def cause_rows(diagnosis: Record) -> list[list[str]]:
    return [
        [CAUSES[r["cause"]], count(r["n_queries"]), count(r["n_unsure"]), percent(r["loss_share"])]
        for r in diagnosis["causes"]
    ]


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
            percent(row["loss_share"]),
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
