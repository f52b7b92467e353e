{{ config(enabled=rankmart.feature_is_on('unknowns')) }}

with open_results as (
    select * from {{ ref('rankmart__results') }}
    where coalesce(label_source, '') <> 'gold'
),

systems as (
    select * from {{ ref('rankmart__systems') }}
    where is_ranking
),

ranks_in_either as (
    select
        systems.system_name,
        open_results.query_id,
        open_results.doc_id,
        open_results.grade,
        open_results.rank,
        cast(null as integer) as baseline_rank
    from open_results
    inner join systems on open_results.system_name = systems.system_name
    where not systems.is_baseline

    union all

    select
        systems.system_name,
        open_results.query_id,
        open_results.doc_id,
        open_results.grade,
        cast(null as integer) as rank,
        open_results.rank as baseline_rank
    from open_results
    cross join systems
    where not systems.is_baseline and open_results.system_name in (select system_name from systems where is_baseline)
)

select
    system_name,
    query_id,
    doc_id,
    max(grade) as grade,
    max(rank) as rank,
    max(baseline_rank) as baseline_rank
from ranks_in_either
group by system_name, query_id, doc_id
