{{ config(enabled=rankmart.feature_is_on('segment_tests')) }}

with segments as (
    select * from {{ ref('rankmart__query_segments') }}
),

{#- A test of the only language would repeat that of the whole, and raise the bar for the others. #}
tested_segments as (
    select * from segments
    where dimension <> 'language' or (select count(distinct segment) from segments where dimension = 'language') > 1
),

deltas as (
    {{ rankmart.query_contributions() }}
),

members as (
    select
        deltas.system_name,
        deltas.baseline_name,
        deltas.metric,
        tested_segments.dimension,
        tested_segments.segment,
        deltas.delta as value,
        deltas.weight_share,
        deltas.contribution
    from deltas
    inner join tested_segments on deltas.query_id = tested_segments.query_id
),

{{ rankmart.tested_deltas('members', 'metric, system_name, baseline_name, dimension, segment', sums=['contribution']) }}

select
    system_name,
    baseline_name,
    metric,
    dimension,
    segment,
    delta,
    ci_low,
    ci_high,
    p_value,
    p_adjusted,
    n_queries,
    verdict,
    contribution
from tested_deltas
