"""Words the outcome of each search for the best fusion."""

from rankmart.common.formatting import interval, number, p_statement
from rankmart.report.records import Record
from rankmart.report.summary import Summary

_ENGINES = {"opensearch": "OpenSearch search pipeline", "elasticsearch": "Elasticsearch request"}
_ADVICE = {
    "better": "so fusion helps",
    "worse": "so fusion hurts, and {best_source} alone is the better choice",
}


def searches(summary: Summary) -> list[Record]:
    return [row for row in summary["fusions"] if row["is_search"]]


def outcome(search: Record) -> str:
    """Says whether the fused system beats all of its runs, on queries that did not choose it."""
    sentence = (
        f"In cross-validation, {search['system_name']} scores {number(search['mean'])}"
        f" on {search['metric']}."
    )
    if search["delta"] is None:
        return sentence
    advice = _ADVICE.get(search["verdict"], "so it is not established that fusion helps")
    return (
        f"{sentence} Against {search['best_source']}, the best of its runs, that is"
        f" {number(search['delta'], signed=True)} {interval(search, signed=True)}, adjusted"
        f" {p_statement(search['p_adjusted'])}, {advice.format_map(search)}."
    )


def recipe(search: Record) -> str:
    unavailable = (
        ""
        if search["opensearch"]
        else " Neither OpenSearch nor Elasticsearch has this form of z-score. The table"
        " rankmart__fusion_grid shows how close the other methods come."
    )
    return f"The best recipe on all queries: {search['recipe']}{unavailable}"


def settings(search: Record) -> list[tuple[str, str]]:
    """Returns the recipe as rankmart's flag and as each engine's JSON, each with a title."""
    found = [("rankmart flag", f"--fuse {search['system_name']}={search['spec']}")]
    return found + [(title, search[name]) for name, title in _ENGINES.items() if search[name]]
