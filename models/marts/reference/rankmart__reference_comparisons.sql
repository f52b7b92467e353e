{{ config(enabled=rankmart.feature_is_on('reference'), tags=['rankmart_reference']) }}

with compared_inputs as (
    select
        max(case when side = 'before' then evaluation_number end) as reference_number,
        max(case when side = 'after' then as_of_date end) as as_of_date,
        max(case when side = 'after' then evaluation_id end) as evaluation_id,
        min(history_depth) as depth
    from {{ ref('int_rankmart__compared_inputs') }}
),

covered as (
    select
        side,
        system_name,
        max(fingerprint) as fingerprint,
        {{ rankmart.count_where('not is_failed') }} as n_queries,
        count(n_results) > 0 as is_ranking
    from {{ ref('int_rankmart__compared_lists') }}
    group by side, system_name
),

pairs as (
    select
        system_name,
        reference_name,
        {{ rankmart.count_where('is_paired') }} as n_shared_queries,
        {{ rankmart.count_where('is_paired and is_changed') }} as n_changed_rankings
    from {{ ref('int_rankmart__reference_lists') }}
    group by system_name, reference_name
),

scorers as (
    select distinct fingerprint, metric from ({{ rankmart.compared_scores() }}) as scores
),

metrics as (
    select * from {{ ref('int_rankmart__reference_metrics') }}
),

own_means as (
    select
        system_name,
        metric,
        {{ rankmart.weighted_mean('own_value') }} as own_value,
        {{ rankmart.weighted_mean('reference_own_value') }} as reference_own_value
    from {{ ref('rankmart__reference_deltas') }}
    group by system_name, metric
),

estimates as (
    select * from {{ ref('int_rankmart__reference_estimates') }}
    where scope = 'whole'
),

detection as (
    {{ rankmart.power_of_tests('estimates', 'system_name, metric', 'metric') }}
)

select
    pairs.system_name,
    pairs.reference_name,
    metrics.metric,
    compared_inputs.reference_number,
    estimates.other_value + estimates.value as mean,
    estimates.other_value as reference_mean,
    estimates.value as delta,
    estimates.ci_low,
    estimates.ci_high,
    estimates.p_value,
    estimates.p_adjusted,
    estimates.verdict,
    detection.min_detectable_delta,
    own_means.own_value as own_mean,
    own_means.reference_own_value as reference_own_mean,
    {{ rankmart.difference('(own_means.own_value - own_means.reference_own_value)', 'estimates.raw_value') }} as label_delta,
    coalesce(estimates.n_queries, 0) as n_queries,
    pairs.n_shared_queries,
    case when later.is_ranking then pairs.n_changed_rankings end as n_changed_rankings,
    later.n_queries as n_own_queries,
    earlier.n_queries as n_reference_queries,
    compared_inputs.depth,
    metrics.metric_order,
    metrics.is_scorer,
    coalesce(estimates.test_method, '{{ rankmart.settings().test }}') as test_method,
    coalesce(estimates.basis, 'labels') as verdict_basis,
    estimates.raw_value as raw_delta,
    {{ rankmart.as_text(rankmart.literal(rankmart.suite())) }} as suite,
    compared_inputs.as_of_date,
    compared_inputs.evaluation_id
from pairs
cross join metrics
cross join compared_inputs
inner join covered as later on pairs.system_name = later.system_name and later.side = 'after'
inner join covered as earlier on pairs.reference_name = earlier.system_name and earlier.side = 'before'
left join own_means on pairs.system_name = own_means.system_name and metrics.metric = own_means.metric
left join estimates on pairs.system_name = estimates.system_name and metrics.metric = estimates.metric
left join detection on pairs.system_name = detection.system_name and metrics.metric = detection.metric
left join scorers as later_scorers on later.fingerprint = later_scorers.fingerprint and metrics.metric = later_scorers.metric
left join scorers as earlier_scorers on earlier.fingerprint = earlier_scorers.fingerprint and metrics.metric = earlier_scorers.metric
where case
    when not metrics.is_scorer then later.is_ranking and earlier.is_ranking
    else later_scorers.metric is not null and earlier_scorers.metric is not null
end
