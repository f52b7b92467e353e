"""Runs and labels without a header: TREC, MS MARCO and the like, where position gives meaning."""

import re

import polars as pl

from rankmart.inputs import limits
from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.delimited import read_cells, split_line, unquoted
from rankmart.inputs.formats.headers import NUMBER, looks_like_header
from rankmart.inputs.formats.layouts import ITERATION, RUN, name_fields
from rankmart.inputs.formats.text import TextFile
from rankmart.inputs.table import PLACE, Table, counted, no_rows, refusal, trimmed

_LINE = pl.col("line")
_RUN_TYPES = [pl.Categorical, pl.String, pl.String, pl.Int32, pl.Float64, pl.String]
# One more than a TREC run has, to see what follows its last field.
_FIELDS_KEPT = 7
# This many of a line's last characters show whether it ends in a grade.
_ENDING = 12


def read_pairs(text: TextFile, vocabulary: Vocabulary) -> Table:
    first = next(((n, s) for n, s in enumerate(text.lines(), 1) if s.strip()[:1] not in "#"), None)
    if first is None:
        raise no_rows(text.label)
    _check_no_header(text, vocabulary)
    place, line = first
    separator = _separator(line)
    may_be_clean_run = vocabulary.kind == "runs" and separator == " "
    if may_be_clean_run and (table := _read_clean_run(text, place, line)):
        return table
    table = Table(text.label, pl.DataFrame(), fixed_columns=True, semicolons=separator == ";")
    if separator == " ":
        fields = _split(table, text)
    else:
        width = len(split_line(line.strip().rstrip(separator), separator))
        # Between commas, "#10 envelope" is a query.
        above = (n for n, s in text.head(place) if n < place and s.lstrip().startswith("# "))
        skip = max(above, default=0)
        fields = read_cells(text, separator, skip, width, len(split_line(line, separator)))
        fields = fields.filter(pl.any_horizontal(pl.exclude(PLACE).is_not_null()))
        fields = fields.with_columns(n_fields=pl.lit(width), ending=pl.col(str(width - 1)))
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
    """Quickly reads six typed fields with one kind of separator.

    Returns None for any other file.
    """
    separators = text.holds & set(" \t\v\f")
    # A "#" against its text may be an id, which the tolerant path remarks on.
    if any(not above.startswith("# ") for n, above in text.head(place) if n < place):
        return None
    if separators not in ({" "}, {"\t"}) or '"' in text.holds or len(line.split()) != len(RUN):
        return None
    scan = pl.scan_csv(
        text.path,
        has_header=False,
        separator=separators.pop(),
        quote_char=None,
        schema=dict(zip(RUN, _RUN_TYPES, strict=True)),
        row_index_name=PLACE,
        skip_lines=place - 1,
        row_index_offset=place,
        glob=False,
    )
    tag = pl.col("run_tag")
    try:
        # The two constant fields are reduced to bits as they stream past, to save memory.
        rows = scan.with_columns(
            (pl.col(ITERATION) == line.split()[1]), tag == line.split()[-1]
        ).collect()
    except pl.exceptions.PolarsError:
        return None
    if not rows["run_tag"].all():
        rows = rows.with_columns(scan.select(trimmed(tag).cast(pl.Categorical)).collect())
    if rows["query_id"].has_nulls():
        rows = rows.filter(pl.any_horizontal(pl.exclude(PLACE).is_not_null()))
    if any(rows.null_count().row(0)) or line.split()[1] not in ("Q0", "0"):
        return None
    queries = rows["query_id"].unique().cast(pl.String) if "#" in text.holds else None
    if not rows[ITERATION].all() or (queries is not None and queries.str.contains(r"^\s*#").any()):
        return None
    rows = rows.drop(pl.selectors.boolean())
    return Table(text.label, rows, fixed_columns=True, plain_ids=text.has_plain_cells(" \t"))


def _split(table: Table, text: TextFile) -> pl.DataFrame:
    """PLACE, n_fields, ending and the first fields of each line that is no comment."""
    lines = text.scan().filter(_LINE.str.contains(r"^\s*[^#\s]"))
    if "#" in text.holds:
        hidden = text.scan().filter(_LINE.str.contains(r"^\s*#[^\s#].*\d")).select(pl.len())
        if n_hidden := hidden.collect().item():
            table.note(
                f"skipped {counted(n_hidden, 'comment line')}. "
                "If ids start with #, give the file a header, so that no line is a comment."
            )
    cells = _LINE.str.extract_all(r"[^ \t\v\f]+")
    # A tab at the end of a line is padding, unless the line needs it for a blank last field.
    for line in (_LINE.str.strip_chars(), _LINE) if "\t" in text.holds else ():
        if _tabs_alone_separate(lines, line):
            cells = line.str.split("\t")
            break
    fields = [
        pl.col("cells").list.get(i, null_on_oob=True).alias(str(i)) for i in range(_FIELDS_KEPT)
    ]
    rows = lines.with_columns(cells=cells).select(
        PLACE, *fields, n_fields=pl.col("cells").list.len(), ending=_LINE.str.tail(_ENDING)
    )
    clean = unquoted if '"' in text.holds else lambda cells: cells
    return rows.with_columns(clean(trimmed(pl.exclude(PLACE, "n_fields", "ending")))).collect()


def _tabs_alone_separate(lines: pl.LazyFrame, line: pl.Expr) -> bool:
    """Whether every line has the same tab-separated fields, which may then hold spaces."""
    n_tabs = line.str.count_matches("\t", literal=True)
    regular = (n_tabs.min() == n_tabs.max()) & (n_tabs.min() >= 2)
    gaps = line.str.contains(r"\t *\t").any()
    # As in "301 Q0<tab>doc<tab>1", where a space separates too.
    mixed = line.str.contains(r"^\S+( +Q?0\s|\t *Q?0 )").all()
    return bool(lines.select(regular & ~gaps & ~mixed).collect().item())
