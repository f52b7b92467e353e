with new_content as (
    select fingerprint from {{ ref('int_rankmart__contents') }}
    where input_kind = 'scored queries' and {{ rankmart.is_not_kept_yet('fingerprint', 'fingerprint') }}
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
