{{ config(enabled=rankmart.feature_is_on('pool')) }}

-- depends_on: {{ ref('rankmart__settings') }}

with top_results as (
    {{ rankmart.results_to_label() }}
    {%- if rankmart.feature_is_on('evals') %}
    union all
    select system_name, query_id, doc_id, rank from {{ ref('int_rankmart__later_repeats') }}
    where
        rank between 1 and {{ rankmart.pool_depth(rankmart.settings()) }}
        and query_id in (select query_id from {{ ref('rankmart__queries') }})
    {%- endif %}
),

gold as (
    select * from {{ ref('int_rankmart__gold') }}
)

select
    top_results.query_id,
    top_results.doc_id,
    min(top_results.rank) as best_rank,
    count(distinct top_results.system_name) as n_systems
from top_results
left join gold
    on top_results.query_id = gold.query_id and top_results.doc_id = gold.doc_id
where gold.grade is null
group by top_results.query_id, top_results.doc_id
