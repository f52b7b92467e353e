{%- set depth = rankmart.history_depth(rankmart.settings()) %}

with new_runs as (
    {{ rankmart.runs_not_kept_yet() }}
),

{#- A loaded file's results are in the store for good, and copying them would take seconds. #}
kept as (
    select system_name, query_id, 1 as repeat_number, rank, doc_id
    from {{ ref('stg_rankmart__relation_results') }}
    where rank <= {{ depth }}

    union all

    select system_name, query_id, repeat_number, rank, doc_id
    from {{ ref('int_rankmart__later_repeats') }}
    where rank <= {{ depth }}

    union all

    select system_name, query_id, 1 as repeat_number, 0 as rank, {{ rankmart.as_text('null') }} as doc_id
    from {{ ref('stg_rankmart__lists') }}
    where is_failed
)

select
    new_runs.fingerprint,
    kept.query_id,
    kept.repeat_number,
    kept.rank,
    kept.doc_id
from kept
inner join new_runs on kept.system_name = new_runs.system_name
