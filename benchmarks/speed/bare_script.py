"""The least that a team could write in place of rankmart, as a yardstick for the shop.

It stores the labels, queries and runs in a DuckDB file. It then stores five metrics for each
query, and their weighted means and deltas, overall and by department. It checks nothing, and has
no intervals, tests or history. It prints the means as JSON.

Usage: bare_script.py DATABASE QRELS QUERIES RUN...
"""

import json
import sys

import duckdb

LOAD = (
    """
create table labels as
select query_id, doc_id, grade from read_csv($qrels, delim = ' ', header = false, columns = {
    query_id: 'text', unused: 'text', doc_id: 'text', grade: 'int'
})
""",
    """
create table queries as select * from read_csv($queries, types = {query_id: 'text'})
""",
    """
create table results as
select
    system_name, query_id, doc_id,
    row_number() over (partition by system_name, query_id order by score desc, doc_id desc) as rank
from read_csv($runs, delim = ' ', header = false, columns = {
    query_id: 'text', unused: 'text', doc_id: 'text', place: 'int', score: 'double',
    system_name: 'text'
})
""",
)

SCORE = """
create table query_metrics as
with ideal as (
    select query_id, count(*) as n_relevant, sum(grade / log2(rank + 1)) filter (rank <= 10) as dcg
    from (
        select *, row_number() over (partition by query_id order by grade desc) as rank
        from labels where grade > 0
    )
    group by query_id
),
hits as (
    select *, row_number() over (partition by system_name, query_id order by rank) as n_so_far
    from results join labels using (query_id, doc_id)
    where grade > 0
),
sums as (
    select
        system_name, query_id,
        sum(grade / log2(rank + 1)) filter (rank <= 10) as dcg,
        count(*) filter (rank <= 10) as n_in_10,
        count(*) filter (rank <= 100) as n_in_100,
        min(rank) as first_rank,
        sum(n_so_far / rank) as precisions
    from hits group by all
)
unpivot (
    select
        system_name, query_id,
        coalesce(sums.dcg / ideal.dcg, 0) as "1 ndcg@10",
        coalesce(n_in_10 / 10, 0) as "2 precision@10",
        coalesce(n_in_100 / n_relevant, 0) as "3 recall@100",
        coalesce(1 / first_rank, 0) as "4 mrr",
        coalesce(precisions / n_relevant, 0) as "5 map"
    from queries
    cross join (select distinct system_name from results)
    left join sums using (system_name, query_id)
    left join ideal using (query_id)
) on columns(* exclude (system_name, query_id)) into name metric value value;

create table means as
select *, mean - first(mean) over (partition by metric, department order by system_name) as delta
from (
    select system_name, metric, department, sum(searches * value) / sum(searches) as mean
    from query_metrics join queries using (query_id)
    group by system_name, metric, rollup (department)
)
"""


def main(database: str, qrels: str, queries: str, *runs: str) -> None:
    with duckdb.connect(database) as connection:
        files = [{"qrels": qrels}, {"queries": queries}, {"runs": list(runs)}]
        for statement, parameters in zip(LOAD, files, strict=True):
            connection.execute(statement, parameters)
        connection.execute(SCORE)
        overall = "select mean from means where department is null order by system_name, metric"
        print(json.dumps([mean for (mean,) in connection.execute(overall).fetchall()]))


if __name__ == "__main__":
    main(*sys.argv[1:])
