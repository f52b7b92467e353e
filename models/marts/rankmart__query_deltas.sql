with query_metrics as (
    select * from {{ ref('rankmart__query_metrics') }}
),

metrics as (
    select * from {{ ref('rankmart__metrics') }}
),

settings as (
    select * from {{ ref('rankmart__settings') }}
),

cases as (
    select system_name, query_id, case_digest from {{ ref('rankmart__lists') }}
    where case_digest is not null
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
    left join cases as own_case on candidate.system_name = own_case.system_name and candidate.query_id = own_case.query_id
    left join cases as their_case on baseline.system_name = their_case.system_name and baseline.query_id = their_case.query_id
    where {{ rankmart.is_same_case('own_case.case_digest', 'their_case.case_digest') }}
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
