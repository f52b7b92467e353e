{{ config(enabled=rankmart.feature_is_on('evals')) }}

with new_runs as (
    {{ rankmart.contents_not_kept_yet('rankmart__history_scores', 'runs') }}
),

scores as (
    select * from {{ ref('int_rankmart__case_scores') }}
)

select
    new_runs.fingerprint,
    scores.query_id,
    scores.metric,
    scores.value,
    scores.higher_is_better
from scores
inner join new_runs on scores.system_name = new_runs.input_name
