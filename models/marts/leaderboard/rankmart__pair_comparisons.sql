{{ config(enabled=rankmart.feature_is_on('leaderboard')) }}

with deltas as (
    select * from {{ ref('rankmart__estimates') }}
    where statistic = 'delta'
),

{#- A comparison with the baseline has one verdict, whichever of the two was named first. #}
with_baseline as (
    select system_name, other_name, metric, verdict from deltas
    where scope = 'whole'
    union all
    select other_name, system_name, metric, case verdict when 'better' then 'worse' when 'worse' then 'better' else verdict end
    from deltas
    where scope = 'whole'
)

select
    pairs.system_name,
    pairs.other_name,
    pairs.metric,
    pairs.value as delta,
    pairs.ci_low,
    pairs.ci_high,
    pairs.p_value,
    pairs.p_adjusted,
    pairs.n_queries,
    coalesce(with_baseline.verdict, pairs.verdict) as verdict,
    pairs.equivalence,
    pairs.raw_value as raw_delta
from deltas as pairs
left join with_baseline
    on pairs.system_name = with_baseline.system_name and pairs.other_name = with_baseline.other_name and pairs.metric = with_baseline.metric
where pairs.scope = 'pair'
