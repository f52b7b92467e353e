"""Runs and labels without a header: TREC, MS MARCO and the like, where position gives meaning."""

import re

import polars as pl

from rankmart.inputs import limits
from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.decoding import TextFile
from rankmart.inputs.formats.delimited import read_cells, split_line, unquoted
from rankmart.inputs.formats.headers import NUMBER, looks_like_header
from rankmart.inputs.formats.layouts import ITERATION, RUN, name_fields
from rankmart.inputs.table import PLACE, Table, counted, no_rows, refusal, trimmed

_LINE = pl.col("line")
_RUN_TYPES = [pl.Categorical, pl.Categorical, pl.String, pl.Int32, pl.Float64, pl.Categorical]
# One more than a TREC run has, to see what follows its last field.
_FIELDS_KEPT = 7


def read_pairs(text: TextFile, vocabulary: Vocabulary) -> Table:
    first = next(((n, s) for n, s in enumerate(text.lines(), 1) if s.strip()[:1] not in "#"), None)
    if first is None:
        raise no_rows(text.label)
    _check_no_header(text, vocabulary)
    place, line = first
    separator = _separator(line)
    if (
        separator == " "
        and vocabulary.kind == "runs"
        and (table := _read_clean_run(text, place, line))
    ):
        return table
    table = Table(text.label, pl.DataFrame(), fixed_columns=True, semicolons=separator == ";")
    if separator == " ":
        fields = _split(table, text)
    else:
        width = len(split_line(line.strip().rstrip(separator), separator))
        skip = max(
            (
                n
                for n, s in text.head(limits.HEADER_ROWS)
                if n < place and s.lstrip().startswith("# ")
            ),
            default=0,
        )
        fields = read_cells(text, separator, skip, width, len(split_line(line, separator)))
        fields = fields.filter(pl.any_horizontal(pl.exclude(PLACE).is_not_null()))
        fields = fields.with_columns(n_fields=pl.lit(width))
    if fields.is_empty():
        raise no_rows(text.label)
    return name_fields(table, fields, vocabulary)


def _separator(line: str) -> str:
    words = line.split()
    if "\t" in line or (len(words) > 3 and words[1] in ("0", "Q0")):
        return " "
    marks = (mark for mark in ";,|" if len(split_line(line.strip().rstrip(mark), mark)) > 2)
    return next(marks, " ")


def _check_no_header(text: TextFile, vocabulary: Vocabulary) -> None:
    """A header that lacks a needed name must not be read as a row of data."""
    for place, line in text.head(limits.HEADER_ROWS):
        if line.lstrip().startswith("#"):
            continue
        separator = next((mark for mark in "\t;,|" if mark in line), " ")
        cells = split_line(line, separator)
        if any(re.match(NUMBER, word) for word in re.split(r"[\s;,|\"]+", line)) and len(cells) > 2:
            return
        if len(cells) > 1 and looks_like_header(cells, vocabulary) and vocabulary.missing(cells):
            raise refusal(text.label, vocabulary.missing_text(cells), place)


def _read_clean_run(text: TextFile, place: int, line: str) -> Table | None:
    """The fast path: six typed fields with one kind of separator. None for anything else."""
    separators = text.holds & set(" \t\v\f")
    if place > 1 or len(line.split()) != len(RUN) or len(separators) > 1 or '"' in text.holds:
        return None
    if not separators <= {" ", "\t"} or not separators:
        return None
    try:
        rows = pl.read_csv(
            text.path,
            has_header=False,
            separator=separators.pop(),
            quote_char=None,
            schema=dict(zip(RUN, _RUN_TYPES, strict=True)),
            row_index_name=PLACE,
            row_index_offset=1,
            glob=False,
        )
    except pl.exceptions.PolarsError:
        return None
    if rows["query_id"].has_nulls():
        rows = rows.filter(pl.any_horizontal(pl.exclude(PLACE).is_not_null()))
    if any(rows.null_count().row(0)):
        return None
    if "#" in text.holds and rows["query_id"].unique().cast(pl.String).str.starts_with("#").any():
        return None
    if not rows[ITERATION].unique().cast(pl.String).is_in(["Q0", "0"]).all():
        return None
    plain_ids = (
        text.is_ascii and not text.holds & set("#+") and ".0" not in "".join(line.split()[:3])
    )
    return Table(text.label, rows.drop(ITERATION), fixed_columns=True, plain_ids=plain_ids)


def _split(table: Table, text: TextFile) -> pl.DataFrame:
    """PLACE, n_fields and the first fields of each line that is no comment."""
    lines = text.scan().filter(_LINE.str.contains(r"^\s*[^#\s]"))
    if "#" in text.holds:
        hidden = text.scan().filter(_LINE.str.contains(r"^\s*#[^\s#].*\d")).select(pl.len())
        if n_hidden := hidden.collect().item():
            table.note(
                f"skipped {counted(n_hidden, 'comment line')}. "
                "If ids start with #, give the file a header, so that no line is a comment."
            )
    cells = _LINE.str.extract_all(r"[^ \t\v\f]+")
    if {" ", "\t"} <= text.holds and _tabs_alone_separate(lines):
        cells = _LINE.str.strip_chars().str.split("\t")
    fields = [
        pl.col("cells").list.get(i, null_on_oob=True).alias(str(i)) for i in range(_FIELDS_KEPT)
    ]
    rows = lines.select(PLACE, cells=cells).select(
        PLACE, *fields, n_fields=pl.col("cells").list.len()
    )
    clean = unquoted if '"' in text.holds else lambda cells: cells
    return rows.with_columns(clean(trimmed(pl.exclude(PLACE, "n_fields")))).collect()


def _tabs_alone_separate(lines: pl.LazyFrame) -> bool:
    """Whether every line has the same tab-separated fields, which may then hold spaces."""
    line = _LINE.str.strip_chars()
    n_tabs = line.str.count_matches("\t", literal=True)
    regular = (n_tabs.min() == n_tabs.max()) & (n_tabs.min() >= 2)
    gaps = line.str.contains(r"\t *\t").any()
    # As in "301 Q0<tab>doc<tab>1", where a space separates too.
    mixed = line.str.contains(r"^\S+( +Q?0\s|\t *Q?0 )").all()
    return bool(lines.select(regular & ~gaps & ~mixed).collect().item())
