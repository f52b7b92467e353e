"""What the fields of a file without a header mean, judged by their number and their values."""

import polars as pl

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.headers import NUMBER
from rankmart.inputs.numbers import to_floats
from rankmart.inputs.table import PLACE, Table, counted, first_where, shown

ITERATION = "Q0"
RUN = ["query_id", ITERATION, "doc_id", "rank", "score", "run_tag"]
LABELS = ["query_id", ITERATION, "doc_id", "grade"]

_N_FIELDS = pl.col("n_fields")
_GRADE = r"-?[0-9]{1,2}(\.0+)?"
_IS_ITERATION = pl.col("1").str.contains(r"^([Qq]?0)$")


def name_fields(table: Table, fields: pl.DataFrame, vocabulary: Vocabulary) -> Table:
    """Fills the table from PLACE, n_fields, ending and columns of text named "0", "1" and so on."""
    absent = [str(i) for i in range(len(RUN) + 1) if str(i) not in fields]
    fields = fields.with_columns(pl.lit(None, pl.String).alias(name) for name in absent)
    _check_first_row(table, fields, vocabulary)
    if vocabulary.kind == "runs":
        names = _run_layout(table, fields)
        if ITERATION in names:
            _check_rank_before_score(table, fields)
        # Text after the tag is ignored, as trec_eval ignores it.
        fields = fields.with_columns(pl.col("5").str.extract(r"^(\S+)"))
    elif vocabulary.kind == "pairs" and _usual_width(fields, len(LABELS)) == 2:
        names = ["query_id", "doc_id"]
        _check_width(table, fields, _N_FIELDS != 2, names)
    else:
        names = _label_layout(table, fields, blank_grades=vocabulary.kind != "qrels")
    named = [pl.col(str(i)).alias(name) for i, name in enumerate(names) if name != ITERATION]
    table.rows = fields.select(PLACE, *named)
    return table


def _check_first_row(table: Table, fields: pl.DataFrame, vocabulary: Vocabulary) -> None:
    """A row of words above rows with numbers is a header in names that are unknown here."""
    cells = fields.head(5).drop(PLACE, "n_fields", "ending")
    has_number = cells.select(pl.any_horizontal(pl.all().str.contains(NUMBER))).to_series()
    names = [cell for cell in cells.row(0) if cell]
    if len(names) > 2 and not has_number[0] and has_number.any() and vocabulary.missing(names):
        raise table.error(vocabulary.missing_text(names), fields.row(0, named=True))


def _usual_width(fields: pl.DataFrame, most: int) -> int:
    return int(fields.select(_N_FIELDS.clip(upper_bound=most).mode().max()).item())


def _check_width(table: Table, fields: pl.DataFrame, wrong: pl.Expr, names: list[str]) -> None:
    if row := first_where(fields, wrong):
        raise table.error(
            f"has {counted(row['n_fields'], 'field')} where {len(names)} are expected"
            f" ({' '.join(names)}). Fix the line or remove it. Ids that hold spaces need a file"
            " with tabs or commas and a header.",
            row,
        )


def _run_layout(table: Table, fields: pl.DataFrame) -> list[str]:
    width = _usual_width(fields, len(RUN))
    has_iteration = fields.select(_IS_ITERATION.mean() >= 0.5).item()
    if width == 5 and has_iteration:
        _check_width(table, fields, _N_FIELDS != 5, RUN[:5])
        return RUN[:5]
    if width == 4 and has_iteration and fields.select((_N_FIELDS <= 4).all()).item():
        raise table.error(
            "has four fields, as TREC labels do. Give it as --qrels, or if it is a run, "
            "add a header that names its columns, such as: query_id Q0 doc_id score"
        )
    if width in (3, 4) and not has_iteration:
        names = ["query_id", "doc_id", "rank", "score"][:width]
        _check_width(table, fields, _N_FIELDS.ne(width), names)
        return [*names[:2], _third_field(table, fields, width), *names[3:]]
    # After "iphone 12" the fields move up by one, and the score lands where the tag should be.
    tag = pl.col("5")
    shifted = _N_FIELDS.gt(len(RUN)) & tag.str.contains(NUMBER) & (tag.n_unique() > 1)
    _check_width(table, fields, _N_FIELDS.lt(len(RUN)) | shifted, RUN)
    _check_iteration(table, fields, RUN)
    return RUN


def _check_rank_before_score(table: Table, fields: pl.DataFrame) -> None:
    fractional_rank = pl.col("3").str.contains(r"^-?[0-9]*[.,][0-9]*[1-9]")
    whole_scores = pl.col("4").str.contains(r"^[0-9]+$").all()
    if row := first_where(fields, fractional_rank & whole_scores):
        raise table.error(
            f"the rank is {shown(row['3'])} and every score is whole, so the two seem to be "
            f"swapped. Write the fields in TREC's order ({' '.join(RUN)}), or add a header.",
            row,
        )


def _third_field(table: Table, fields: pl.DataFrame, width: int) -> str:
    """Decides whether the third field is a rank or a score. A mix-up would reverse the run."""
    rows = fields.select(PLACE, query_id="0", doc_id="1", rank="2")
    rows = rows.with_columns(to_floats(table, rows, "rank"))
    value = pl.col("rank")
    if (
        rows["rank"].has_nulls()
        or not rows.select(pl.struct("query_id", "doc_id").is_unique().all()).item()
    ):
        # The checks of every run will refuse this, and with a better message.
        return "rank"
    if rows.select((value != value.floor()).any()).item():
        if width == 3:
            return "score"
    else:
        lists = rows.group_by("query_id").agg(
            distinct=value.n_unique() == pl.len(),
            from_top=value.min().is_in([0.0, 1.0]),
            falls=(value.diff() < 0).all(),
            n=pl.len(),
        )
        # Scores that count down to 1 look like ranks, except for their order in the file.
        counts_down = lists["falls"].all() and (lists["n"] > 2).any()
        if (
            lists["distinct"].all()
            and 2 * lists["from_top"].sum() >= len(lists)
            and not counts_down
        ):
            return "rank"
    raise table.error(
        "has no header, and its third field could be a rank or a score. Add a first line that "
        "names the columns, such as query_id, doc_id and score, with the file's own separator."
    )


def _label_layout(table: Table, fields: pl.DataFrame, blank_grades: bool) -> list[str]:
    # One line alone could be a grade for the document 0, if it ends in a number.
    is_telling = (pl.len() > 1) | ~pl.col("2").str.contains(NUMBER).any()
    has_iteration = fields.select(_IS_ITERATION.all() & is_telling).item()
    if _usual_width(fields, len(LABELS)) == 3 and not has_iteration:
        names = ["query_id", "doc_id", "grade"]
        _check_width(table, fields, _N_FIELDS != 3, names)
        return names
    # A number after the grade means that the fields have moved, or that this is a run.
    if row := first_where(fields, pl.col("4").str.contains(NUMBER)):
        raise table.error(
            f"has {row['n_fields']} fields where 4 are expected ({' '.join(LABELS)}), and the "
            "fifth is a number. If this is a run, give it as --run. Otherwise add a header that "
            "names the columns.",
            row,
        )
    if not blank_grades and has_iteration and fields.select((_N_FIELDS == 3).all()).item():
        raise table.error("has pairs but no grades. For a judge to grade them, give it as --pairs.")
    # Quepid ends the line of an unrated result with the space before its grade.
    lacks_grade = _N_FIELDS.eq(3) & (pl.lit(blank_grades) | pl.col("ending").str.ends_with(" "))
    # A remark may follow the grade. But after "chapter 3 notes" the grade comes last.
    is_remark = pl.col("4").str.starts_with("#") | ~pl.col("ending").str.contains(
        rf"\s{_GRADE}\s*$"
    )
    is_wrong = (_N_FIELDS.lt(4) & ~lacks_grade) | (_N_FIELDS.gt(4) & ~is_remark)
    _check_width(table, fields, is_wrong, LABELS)
    _check_iteration(table, fields, LABELS)
    if not has_iteration:
        _check_second_field(table, fields, is_gold=not blank_grades)
    return LABELS


def _check_second_field(table: Table, fields: pl.DataFrame, is_gold: bool) -> None:
    """Small numbers there may be rounds of judging, but also documents or subtopics."""
    second, third, fourth = pl.col("1"), pl.col("2"), pl.col("3")
    may_be_documents = (second.n_unique() > 1) | (pl.len() == 1)
    may_be_grades = third.str.contains(f"^{_GRADE}$").all() & (fourth.n_unique() == 1)
    if fields.select(may_be_documents & may_be_grades & ~_IS_ITERATION.all()).item():
        raise table.error(
            "has no header, and its fields could be query_id doc_id grade iteration as well as "
            f"TREC's {' '.join(LABELS)}. Add a header that names the columns."
        )
    varies = (second.n_unique() > 1) & (fourth.n_unique() > 1)
    if is_gold and (row := first_where(fields, varies.over("0", "2"))):
        raise table.error(
            f"query {shown(row['0'])}, document {shown(row['2'])} has several grades, on lines"
            " whose second field differs, as the subtopics of diversity qrels do. No metric here"
            " reads subtopics. Keep one line for each pair, such as the one with the highest"
            " grade.",
            row,
        )


def _check_iteration(table: Table, fields: pl.DataFrame, names: list[str]) -> None:
    """The second field is ignored, so it must not be something that matters, such as a document."""
    second = pl.col("1")
    is_round = second.str.contains(r"^[Qq]?[0-9]{1,2}(\.[0-9])?$")
    is_constant = (second.n_unique() == 1) & (pl.len() > 1)
    if row := first_where(fields, ~is_round & ~is_constant):
        raise table.error(
            f"the second field is {shown(row['1'])}, where TREC's layout ({' '.join(names)}) has 0"
            " or Q0. Fix the line, or add a header that names the columns.",
            row,
        )
