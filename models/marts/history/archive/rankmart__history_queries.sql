{{ config(enabled=rankmart.feature_is_on('archive')) }}

with new_content as (
    {{ rankmart.contents_not_kept_yet('rankmart__history_queries', 'scored queries') }}
),

queries as (
    select * from {{ ref('rankmart__queries') }}
)

select
    new_content.fingerprint,
    queries.query_id,
    queries.query_text,
    queries.weight_share
from queries
cross join new_content
