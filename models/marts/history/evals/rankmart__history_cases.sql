with new_runs as (
    {{ rankmart.runs_not_kept_yet() }}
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
inner join new_runs on lists.system_name = new_runs.system_name
