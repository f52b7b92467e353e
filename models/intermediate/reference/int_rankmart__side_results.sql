with sides as (
    select * from {{ ref('int_rankmart__sides') }}
),

kept as (
    select * from {{ ref('rankmart__history_rankings') }}
)

select
    kept.fingerprint,
    kept.query_id,
    kept.repeat_number,
    kept.rank,
    kept.doc_id
from kept
where
    kept.fingerprint in (select fingerprint from sides where input_kind = 'runs')
    and kept.rank <= (select min(history_depth) from sides)
