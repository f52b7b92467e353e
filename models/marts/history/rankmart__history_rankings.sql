with new_runs as (
    select fingerprint, min(input_name) as system_name
    from {{ ref('int_rankmart__contents') }}
    where input_kind = 'runs' and {{ rankmart.is_not_kept_yet('fingerprint', 'fingerprint') }}
    group by fingerprint
),

kept as (
    select system_name, query_id, rank, doc_id
    from {{ ref('stg_rankmart__results') }}
    where rank <= {{ rankmart.history_depth(rankmart.settings()) }}

    union all

    select system_name, query_id, 0 as rank, {{ rankmart.as_text('null') }} as doc_id
    from {{ ref('stg_rankmart__lists') }}
    where is_failed
)

select
    new_runs.fingerprint,
    kept.query_id,
    kept.rank,
    kept.doc_id
from kept
inner join new_runs on kept.system_name = new_runs.system_name
