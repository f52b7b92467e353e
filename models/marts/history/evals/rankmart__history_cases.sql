{{ config(enabled=rankmart.feature_is_on('evals')) }}

with new_runs as (
    {{ rankmart.contents_not_kept_yet('rankmart__history_cases', 'runs') }}
),

lists as (
    select * from {{ ref('stg_rankmart__lists') }}
    where case_digest is not null
)

select
    new_runs.fingerprint,
    lists.query_id,
    lists.case_digest,
    lists.n_results is not null as is_ranking
from lists
inner join new_runs on lists.system_name = new_runs.input_name
