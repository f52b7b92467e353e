{{ config(enabled=rankmart.feature_is_on('archive')) }}

with new_runs as (
    {{ rankmart.contents_not_kept_yet('rankmart__history_rankings', 'runs') }}
),

rankings as (
    {{ rankmart.rankings_to_keep() }}
)

select
    new_runs.fingerprint,
    rankings.query_id,
    rankings.repeat_number,
    rankings.rank,
    rankings.doc_id
from rankings
inner join new_runs on rankings.system_name = new_runs.input_name
