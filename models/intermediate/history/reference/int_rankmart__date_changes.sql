{{ config(enabled=rankmart.feature_is_on('reference')) }}

with reference as (
    select distinct evaluation_id, as_of_date from {{ ref('int_rankmart__compared_inputs') }}
    where side = 'before' and (select count(*) from {{ ref('rankmart__systems') }}) = 1
),

earlier_means as (
    select * from ({{ rankmart.reference_rows('rankmart__history') }}) as kept
    where evaluation_id in (select evaluation_id from reference)
),

means as (
    select * from {{ ref('rankmart__estimates') }}
    where statistic = 'mean' and scope in ('whole', 'segment', 'only language')
),

members as (
    {{ rankmart.scored_segments() }}
),

{#- The change on the shared queries, with each date's own labels. #}
as_scored as (
    select
        system_name,
        metric,
        dimension,
        segment,
        {{ rankmart.weighted_mean('own_value') }} - {{ rankmart.weighted_mean('reference_own_value') }} as delta
    from (select * from {{ ref('rankmart__reference_deltas') }}) as deltas
    inner join members on deltas.query_id = members.query_id
    group by system_name, metric, dimension, segment
)

select
    tests.system_name,
    tests.metric,
    tests.dimension,
    tests.segment,
    tests.value,
    tests.raw_value,
    tests.ci_low,
    tests.ci_high,
    tests.p_adjusted,
    tests.verdict,
    reference.as_of_date as reference_date,
    {{ rankmart.difference('as_scored.delta', 'tests.raw_value') }} as label_delta,
    {{ rankmart.difference('(means.raw_value - earlier_means.raw_mean)', 'as_scored.delta') }} as mix_delta
from (select * from {{ ref('int_rankmart__reference_estimates') }}) as tests
cross join reference
left join as_scored
    on
        tests.system_name = as_scored.system_name and tests.metric = as_scored.metric
        and tests.dimension = as_scored.dimension and tests.segment = as_scored.segment
left join means
    on
        tests.system_name = means.system_name and tests.metric = means.metric
        and tests.dimension = means.dimension and tests.segment = means.segment
left join earlier_means
    on
        tests.other_name = earlier_means.system_name and tests.metric = earlier_means.metric
        and tests.dimension = earlier_means.dimension and tests.segment = earlier_means.segment
