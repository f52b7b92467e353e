with pool as (
    select * from {{ ref('rankmart__pool') }}
    where {{ rankmart.literal(rankmart.settings().judge | length > 0) }}
),

queries as (
    select * from {{ ref('rankmart__queries') }}
),

docs as (
    select * from {{ ref('stg_rankmart__docs') }}
)

select
    pool.query_id,
    pool.doc_id,
    pool.best_rank,
    queries.query_text,
    queries.language,
    docs.title,
    docs.text,
    docs.fields,
    {{ dbt.hash(rankmart.joined(['queries.query_text', 'queries.language', 'docs.title', 'docs.text', 'docs.fields'])) }} as content_hash
from pool
inner join queries on pool.query_id = queries.query_id
left join docs on pool.doc_id = docs.doc_id
