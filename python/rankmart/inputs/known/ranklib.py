"""RankLib and LETOR judgment lists, as Quepid's LTR export has them too.

A line is `grade qid:QUERY feature:value... # document query text`.
"""

import re

import polars as pl

from rankmart.inputs import limits
from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.text import TextFile
from rankmart.inputs.known.format import Format
from rankmart.inputs.table import PLACE, Table, first_where, trimmed

_LINE = pl.col("line")
_JUDGMENT = (
    r"^\s*(?P<grade>[^\s#]+)\s+qid:(?P<query_id>[^\s#]+)[^#]*"
    r"(?:#\s*(?:docid\s*=\s*(?P<letor_id>\S+).*|(?P<doc_id>\S+)(?P<query_text>.*)))?"
)
# A heading gives a query's keywords, and perhaps a weight after a star.
_HEADING = r"^#\s*qid:(?P<query_id>[^\s:]+):(?P<keywords>.*?)(?:\*[0-9.]+)?\s*$"


def _is_judgment_list(text: TextFile, vocabulary: Vocabulary) -> bool:
    lines = [line for _, line in text.head(limits.HEADER_ROWS)]
    first = next((line for line in lines if not line.lstrip().startswith("#")), None)
    if first is None:
        return any(re.match(_HEADING, line) for line in lines)
    return re.match(r"\s*-?[0-9.]+\s+qid:\S+(\s+[0-9]+:\S+)*+\s*(#|$)", first) is not None


def _read(text: TextFile, vocabulary: Vocabulary) -> Table:
    lines = text.scan().collect()
    headings = lines.select(_LINE.str.extract_groups(_HEADING)).unnest("line").drop_nulls()
    rows = (
        lines.filter(_LINE.str.contains(r"^\s*[^#\s]"))
        .with_columns(_LINE.str.extract_groups(_JUDGMENT))
        .unnest("line")
        .join(headings.unique("query_id", keep="first"), "query_id", "left", maintain_order="left")
    )
    texts = pl.coalesce("keywords", "query_text").str.replace(r'^\s*"(.*)"\s*$', "${1}")
    rows = rows.select(
        PLACE,
        "query_id",
        "grade",
        doc_id=pl.coalesce("letor_id", "doc_id"),
        query_text=trimmed(texts),
    )
    table = Table(text.label, rows)
    if row := first_where(rows, pl.col("doc_id").is_null()):
        raise table.error(
            "is not a judgment of a named document. Write RankLib's `grade qid:QUERY # DOCUMENT`,"
            " or remove the line.",
            row,
        )
    return table


JUDGMENTS = Format("a RankLib judgment list", TextFile, _is_judgment_list, _read, holds="qrels")
