select
    doc_id,
    title,
    text,
    fields
from {{ ref('stg_rankmart__docs') }}
where doc_id in (
    select doc_id from {{ ref('int_rankmart__top_results') }}
    union all
    select doc_id from {{ ref('rankmart__pool') }}
)
