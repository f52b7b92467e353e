{{ config(enabled=rankmart.feature_is_on('pool')) }}

with documents as (
    {{ rankmart.documents() }}
)

select
    doc_id,
    title,
    text,
    fields
from documents
where doc_id in (
    select doc_id from {{ ref('rankmart__results') }}
    union all
    select doc_id from {{ ref('rankmart__pool') }}
)
