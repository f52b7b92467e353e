with top_results as (
    select * from {{ ref('int_rankmart__top_results') }}
),

gold as (
    select * from {{ ref('int_rankmart__gold') }}
)

select
    top_results.query_id,
    top_results.doc_id,
    min(top_results.rank) as best_rank,
    count(*) as n_systems
from top_results
left join gold
    on top_results.query_id = gold.query_id and top_results.doc_id = gold.doc_id
where gold.grade is null
group by top_results.query_id, top_results.doc_id
