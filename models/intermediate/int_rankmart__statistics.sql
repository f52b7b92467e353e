with samples as (
    select * from {{ ref('int_rankmart__samples') }}
),

resampled as (
    select * from {{ ref('int_rankmart__resampled') }}
),

current_inputs as (
    select * from {{ ref('int_rankmart__samples_fingerprint') }}
),

estimates as (
    select
        statistic,
        system_name,
        metric,
        {{ rankmart.weighted_mean('value') }} as estimate,
        count(*) as n_queries
    from samples
    group by statistic, system_name, metric
)

select
    estimates.statistic,
    estimates.system_name,
    estimates.metric,
    estimates.estimate,
    estimates.n_queries,
    resampled.ci_low,
    resampled.ci_high,
    resampled.p_value,
    resampled.p_adjusted,
    resampled.min_detectable_delta,
    resampled.queries_needed,
    resampled.critical_delta,
    {{ rankmart.statistics_status('resampled.fingerprint', 'resampled') }} as statistics_status
from estimates
cross join current_inputs
left join resampled
    on
        current_inputs.fingerprint = resampled.fingerprint
        and estimates.statistic = resampled.statistic
        and estimates.system_name = resampled.system_name
        and estimates.metric = resampled.metric
