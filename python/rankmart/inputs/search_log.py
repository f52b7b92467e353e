"""Gives the columns of a search log's files their meaning. Only the log's counts are stored."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from rankmart.common.macros import Macros
from rankmart.inputs.cells import as_text, by_role
from rankmart.inputs.columns import Vocabulary, name_key
from rankmart.inputs.current_rows import note_dates
from rankmart.inputs.dataset import Dataset, Kind, ReadOptions
from rankmart.inputs.dates import read_dates
from rankmart.inputs.detect import read_table
from rankmart.inputs.formats.archives import is_parquet
from rankmart.inputs.known import ubi
from rankmart.inputs.log_counts import LogFile, count_log
from rankmart.inputs.numbers import to_floats
from rankmart.inputs.sources import Source
from rankmart.inputs.table import PLACE, TOTAL, Table, first_where, shown

_COUNTS = ("position", "impressions", "clicks", "page_size")
_MARKS = ("clicked", "conversion")
_WORDS = {"true": "1", "t": "1", "yes": "1", "y": "1", "false": "0", "f": "0", "no": "0", "n": "0"}
_NULLS = r"(?i)^(null|\(null\)|\\N|none|nil|nan|na|n/a|<na>|undefined|\(not set\)|-)$"


def read_log(sources: Sequence[tuple[Kind, Source]], options: ReadOptions) -> Dataset:
    """Reads all files of a log as one, since a search or its clicks may be in several."""
    tables, events, files = [], [], []
    for kind, source in sources:
        vocabulary = Vocabulary.of(kind, options.columns)
        if table := _typed_parquet(source, vocabulary, options):
            files.append(LogFile(source.content, _roles(table, vocabulary), kind))
        elif ubi.ACTION in (table := read_table(source, vocabulary, options.encoding)).names:
            events.append(table)
            continue
        else:
            files.append(_checked(table, vocabulary, options, kind))
        tables.append(table)
    if events:
        vocabulary = Vocabulary.of("clicks", options.columns)
        tables.append(ubi.result_rows(events, vocabulary))
        files.append(_checked(tables[-1], vocabulary, options, "clicks"))
    if any("data_date" in file.roles for file in files):
        note_dates(tables[0], f"{options.as_of} or earlier" if options.as_of else "any date in it")
    results, searches = count_log(files, options, " + ".join(s.label for _, s in sources))
    notes = tuple(note for table in [*events, *tables] for note in table.notes)
    return Dataset(
        logged_results=results, logged_searches=searches, notes=notes, facts=tables[0].facts
    )


def _typed_parquet(source: Source, vocabulary: Vocabulary, options: ReadOptions) -> Table | None:
    """Returns the first rows of a Parquet file that DuckDB can count as it is, which is faster."""
    if not isinstance(source.content, Path) or not is_parquet(source.content):
        return None
    try:
        head = pl.read_parquet(source.content, n_rows=10_000, glob=False, hive_partitioning=False)
    except pl.exceptions.PolarsError:
        return None
    table = Table(source.label, head.with_row_index(PLACE, 1), "row")
    if options.numeric_ids or vocabulary.missing(table.names):
        return None
    for role, (name, *_) in vocabulary.candidates(table.names).items():
        kind, is_number = head[name].dtype, role in (*_COUNTS, *_MARKS)
        others = (pl.Boolean,) if is_number else (pl.String, pl.Categorical, pl.Enum)
        if not (kind.is_temporal() if role == "data_date" else kind.is_integer() or kind in others):
            return None
    return table


def _roles(table: Table, vocabulary: Vocabulary) -> dict[str, str]:
    roles, _ = vocabulary.resolve(table)
    # Beside clicked, a column called views is the popularity of the item.
    if name_key(roles.get("impressions", "")) == "views" and "clicks" not in roles:
        table.note(f"{roles.pop('impressions')!r} is not read, since each row is one impression.")
    # A column called date may be the item's own. Then it disagrees with the time of the search.
    times = [name for name in table.names if name_key(name).endswith("timestamp")]
    day = roles.get("data_date", "")
    if name_key(day) == "date" and len(times) == 1 and "data_date" not in vocabulary.mapped:
        gaps = (read_dates(table, day) - read_dates(table, times[0])).dt.total_days().abs()
        if (gaps > 1).any():
            roles["data_date"] = times[0]
            table.note(f"searches are dated by {times[0]!r}, since {day!r} disagrees with it.")
    return dict(Macros().columns_to_count(roles))


def _checked(table: Table, vocabulary: Vocabulary, options: ReadOptions, kind: Kind) -> LogFile:
    table.numeric_ids = options.numeric_ids
    # Tools write a word such as NULL for a missing value. As an id, it counts only with a position.
    found = {role: names[0] for role, names in vocabulary.candidates(table.names).items()}
    for role in (*_COUNTS, *_MARKS, "data_date", "search_id", "system_name", "doc_id"):
        if role in found and table.rows.schema[found[role]] == pl.String:
            is_null = pl.col(found[role]).str.contains(_NULLS)
            if role == "doc_id":
                is_null &= pl.col(found.get("position", PLACE)).is_null()
            table.rows = table.rows.with_columns(pl.when(~is_null).then(pl.col(found[role])))
    roles = _roles(table, vocabulary)
    rows = by_role(table, roles)
    rows = rows.with_columns(_numbers(table, rows, r) for r in (*_COUNTS, *_MARKS) if r in roles)
    last = rows.row(-1, named=True)
    is_clicked = last.get("clicks") or last.get("clicked")
    if TOTAL.fullmatch(last.get("query_id") or "") and is_clicked and last["doc_id"] is None:
        raise table.error("this row is the total of the rows above it. Remove it.", last)
    if "data_date" in roles:
        rows = rows.with_columns(data_date=read_dates(table, roles["data_date"]))
    return LogFile(rows.select(*roles), {role: role for role in roles}, kind)


def _numbers(table: Table, rows: pl.DataFrame, role: str) -> pl.Series:
    written = as_text(rows[role]).str.to_lowercase()
    cells = rows.with_columns(written.replace(_WORDS) if role in _MARKS else written)
    numbers = to_floats(table, cells, role)
    # A conversion may be its value in money.
    is_fit = numbers.is_finite() & ((numbers == numbers.floor()) | (role == "conversion"))
    if row := first_where(rows, written.is_not_null() & ~is_fit.fill_null(False)):
        wanted = "1 or 0, or true or false" if role in _MARKS else "a whole number"
        raise table.error(f"the {role} is {shown(row[role])}. Write {wanted}.", row)
    return numbers > 0 if role == "conversion" else numbers
