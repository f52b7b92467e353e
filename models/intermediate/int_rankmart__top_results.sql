-- depends_on: {{ ref('rankmart__settings') }}

select
    system_name,
    query_id,
    doc_id,
    rank,
    score
from {{ ref('stg_rankmart__results') }}
where
    rank <= {{ rankmart.pool_depth(rankmart.settings()) }}
    and query_id in (select query_id from {{ ref('rankmart__queries') }})
