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
    union all
    select doc_id from {{ ref('rankmart__labels') }}
    where exact_grade > 0 and query_id in (select query_id from {{ ref('rankmart__queries') }})
)
