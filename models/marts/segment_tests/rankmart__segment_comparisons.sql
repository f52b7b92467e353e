{{ config(enabled=rankmart.feature_is_on('segment_tests')) }}

with deltas as (
    select * from {{ ref('rankmart__estimates') }}
    where statistic = 'delta'
)

select
    segments.system_name,
    segments.other_name as baseline_name,
    segments.metric,
    segments.dimension,
    segments.segment,
    segments.value as delta,
    segments.ci_low,
    segments.ci_high,
    segments.p_value,
    segments.p_adjusted,
    segments.n_queries,
    segments.verdict,
    coalesce(segments.value, 0) * segments.total_weight / nullif(whole.total_weight, 0) as contribution,
    segments.raw_value as raw_delta,
    {{ rankmart.evaluation_columns() }}
from deltas as segments
inner join deltas as whole on whole.scope = 'whole' and segments.system_name = whole.system_name and segments.metric = whole.metric
where segments.scope = 'segment'
