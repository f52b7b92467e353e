with top_results as (
    select * from {{ ref('int_rankmart__results') }}
    where is_top
),

labels as (
    select * from {{ ref('rankmart__labels') }}
)

select
    top_results.system_name,
    top_results.query_id,
    top_results.rank,
    top_results.doc_id,
    top_results.score,
    labels.grade,
    labels.label_source,
    labels.exact_grade
from top_results
left join labels
    on top_results.query_id = labels.query_id and top_results.doc_id = labels.doc_id
