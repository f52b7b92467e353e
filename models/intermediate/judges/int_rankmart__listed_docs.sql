{{ config(enabled=rankmart.feature_is_on('judges')) }}

with top_results as (
    select * from ({{ rankmart.results_to_label() }}) as listed
    where {{ rankmart.literal(rankmart.settings().pairwise_judge | length > 0) }}
),

docs as (
    {{ rankmart.documents(for_judging=true) }}
)

select
    top_results.system_name,
    top_results.query_id,
    top_results.rank,
    top_results.doc_id,
    docs.title,
    docs.text,
    docs.fields
from top_results
left join docs on top_results.doc_id = docs.doc_id
