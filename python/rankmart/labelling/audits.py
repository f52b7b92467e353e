"""Chooses the pairs of an audit from the last evaluation: a random sample, or a further round."""

import polars as pl

from rankmart.errors import SettingsError
from rankmart.labelling.draws import KEYS, PAIR, draw_code, draw_field, next_round
from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.engine.graph import MODELS
from rankmart.warehouse.results import Results

_ROWS = pl.Schema(dict.fromkeys([*PAIR, "draw"], pl.String()))


def random_queries(results: Results, size: int, seed: int) -> pl.DataFrame:
    """Returns every pooled pair of a simple random sample of queries. A larger size adds to it."""
    connection, queries = results.connection, results.ref("rankmart__queries")
    ((n_queries,),) = connection.rows(f"select count(*) from {queries}").values
    if size > n_queries:
        raise SettingsError(f"--size {size} is more than the {n_queries} scored queries.")
    draw = macros_on(connection).audit_draw
    of_query, of_result = draw(seed, "query_id"), draw(seed, "query_id || ':' || doc_id")
    drawn = f"select query_id from {queries} order by {of_query} limit {size}"
    pairs = connection.frame(
        "select * from (select distinct query_id, doc_id"
        f" from {results.ref('rankmart__results')} where query_id in ({drawn})) as pairs"
        f" order by {of_query}, {of_result}"
    )
    # Queries that were looked at before keep their code, so that the looks can be counted.
    seen = _graded(results).filter(round_number=0).unique("query_id")
    codes = dict(seen.select("query_id", "draw").rows())
    new = draw_code(0, "query", size / n_queries, size, 0, "0" * 8)
    column = [codes.get(query_id, new) for query_id in pairs["query_id"]]
    return pairs.with_columns(draw=pl.Series(column, dtype=pl.String))


def unit_to_draw(results: Results) -> str:
    """Pairs are drawn for a comparison on a sum over results. Anything else needs whole queries."""
    connection, settings = results.connection, results.settings
    summed = [
        each["metric"] for each in macros_on(connection).summed_formulas(settings["settings"])
    ]
    is_compared = connection.rows(f"select 1 from {results.ref('rankmart__comparisons')}").values
    return "pair" if is_compared and settings["primary_metric"] in summed else "query"


class Rounds:
    """The rounds of an audit under a budget, as they stand after the last evaluation."""

    def __init__(self, results: Results, unit: str) -> None:
        self._results, self.unit = results, unit
        connection = results.connection
        macros = macros_on(connection, request={"flags": {"suite": results.settings["suite"]}})
        open_pairs = (
            "(select pairs.query_id, doc_id, expected_impact, weight_share"
            f" from {results.ref('rankmart__labelling_queue', 'pairs')}"
            f" inner join {results.ref('rankmart__queries', 'queries')}"
            " on pairs.query_id = queries.query_id where weight_share > 0) as open_pairs"
        )
        self._open = connection.frame(f"select * from {open_pairs}")
        frames = connection.rows(macros.audit_frames(open_pairs)).values
        self._frame = next((frame for kind, frame, _ in frames if kind == unit), "")
        stored = macros.render_model(MODELS["stg_rankmart__audit_draws"].path)
        self._stored = connection.frame(stored).cast(_ROWS)
        self._graded = _graded(results)

    def waiting(self) -> pl.DataFrame:
        """Returns the open pairs that the audit so far needs, and that have no grade."""
        queries = self._graded.filter(unit="query").unique("query_id").select("query_id", "draw")
        needed = pl.concat([self._open.select(PAIR).join(queries, "query_id"), self._still_valid()])
        needed = needed.unique(PAIR, keep="first", maintain_order=True)
        return needed.join(self._graded, PAIR, how="anti")

    def never_asked(self) -> pl.DataFrame:
        """Returns the waiting pairs that no round has drawn, such as a changed run's results."""
        return self.waiting().join(self._stored, PAIR, how="anti")

    def draw(self, budget: int, seed: int) -> pl.DataFrame:
        """Returns the pairs of a further round, which has other pairs than the earlier ones."""
        if self._open.is_empty():
            return _ROWS.to_frame()
        keys = KEYS[self.unit]
        taken = pl.concat(
            rows.select(keys) for rows in (self._graded.filter(unit=self.unit), self._still_valid())
        )
        units = self._units().join(
            taken.unique().with_columns(is_taken=True), keys, how="left", maintain_order="left"
        )
        numbers = [*self._stored.select(draw_field("round_number"))["draw"].cast(pl.Int32), 0]
        number = max([*numbers, *self._graded["round_number"]]) + 1
        drawn = next_round(
            units.fill_null(False), budget, seed, number=number, unit=self.unit, frame=self._frame
        )
        return self._open.select(PAIR).join(drawn, keys)

    def _still_valid(self) -> pl.DataFrame:
        """Returns the stored pairs whose round drew from the units that are open today."""
        return self._stored.filter(draw_field("frame") == self._frame).join(
            self._open, PAIR, how="semi"
        )

    def _units(self) -> pl.DataFrame:
        if self.unit == "pair":
            return self._open.with_columns(n_pairs=1, impact="expected_impact")
        # A query's impact is how far the systems' lists differ in the results that are open.
        tops = self._results.ref("rankmart__results")
        ranks = self._results.connection.frame(
            f"select system_name, query_id, doc_id, rank from {tops}"
        )
        discount = 1 / (pl.col("rank").sort() + 1).log(2)
        spread = (discount**2).sum() - discount.sum() ** 2 / max(ranks["system_name"].n_unique(), 1)
        spreads = ranks.group_by(PAIR).agg(spread=spread.round(9))
        return (
            self._open.join(spreads, PAIR, how="left")
            .group_by("query_id")
            .agg(
                pl.first("weight_share"),
                n_pairs=pl.len(),
                impact=pl.col("spread").sort().sum().abs().sqrt() * pl.first("weight_share"),
            )
        )


def _graded(results: Results) -> pl.DataFrame:
    rows = results.connection.frame(
        "select query_id, doc_id, draw, unit, round_number"
        f" from {results.ref('rankmart__audit_pairs')}"
        " where grade is not null and round_number is not null"
    )
    return rows.cast(_ROWS).cast({"unit": pl.String, "round_number": pl.Int32})
