with query_metrics as (
    select * from {{ ref('rankmart__query_metrics') }}
),

metrics as (
    select * from {{ ref('rankmart__metrics') }}
),

settings as (
    select * from {{ ref('rankmart__settings') }}
),

paired as (
    select
        candidate.system_name,
        settings.baseline_name,
        candidate.metric,
        candidate.query_id,
        candidate.value,
        baseline.value as baseline_value,
        metrics.higher_is_better,
        {{ rankmart.difference('candidate.value', 'baseline.value') }} as delta
    from query_metrics as candidate
    inner join settings on candidate.system_name <> settings.baseline_name
    inner join query_metrics as baseline
        on
            settings.baseline_name = baseline.system_name
            and candidate.metric = baseline.metric
            and candidate.query_id = baseline.query_id
    inner join metrics on candidate.metric = metrics.metric
)

select
    system_name,
    baseline_name,
    metric,
    query_id,
    value,
    baseline_value,
    delta,
    {{ rankmart.outcome('delta', 'higher_is_better') }} as outcome
from paired
