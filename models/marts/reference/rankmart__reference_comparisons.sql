{{ config(enabled=rankmart.feature_is_on('reference'), tags=['rankmart_reference']) }}
{%- set metrics = [] %}
{%- for metric in rankmart.parse_metrics(rankmart.settings().metric) %}
    {%- do metrics.append(dict(metric, metric_order=loop.index)) %}
{%- endfor %}
{%- set samples, resampled = ref('int_rankmart__reference_samples'), rankmart.python_output('int_rankmart__reference_tests') %}

with sides as (
    select
        max(case when side = 'before' then evaluation_number end) as reference_number,
        min(history_depth) as depth
    from {{ ref('int_rankmart__sides') }}
),

covered as (
    select
        side,
        system_name,
        max(fingerprint) as fingerprint,
        {{ rankmart.count_where('not is_failed') }} as n_queries,
        count(n_results) > 0 as is_ranking
    from {{ ref('int_rankmart__side_lists') }}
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
    select distinct fingerprint, metric, higher_is_better from ({{ rankmart.compared_scores() }}) as scores
),

metrics as (
    {{ rankmart.literal_rows({'metric': 'string', 'higher_is_better': 'boolean', 'metric_order': 'integer'}, metrics) }}
    union all
    select
        metric,
        higher_is_better,
        cast({{ metrics | length }} + row_number() over (order by {{ rankmart.byte_order('metric') }}) as integer) as metric_order
    from scorers
    where fingerprint in (select fingerprint from covered where side = 'after')
    group by metric, higher_is_better
),

means as (
    select
        system_name,
        metric,
        count(*) as n_queries,
        {%- for column in ['value', 'reference_value', 'delta', 'own_value', 'reference_own_value'] %}
        {{ rankmart.weighted_mean(column) }} as {{ column }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ ref('rankmart__reference_deltas') }}
    group by system_name, metric
),

tests as (
    {{ rankmart.results_of_tests(samples, resampled, 'system_name, metric', 'metric') }}
)

select
    pairs.system_name,
    pairs.reference_name,
    metrics.metric,
    sides.reference_number,
    means.value as mean,
    means.reference_value as reference_mean,
    means.delta,
    tests.ci_low,
    tests.ci_high,
    tests.p_value,
    tests.p_adjusted,
    {{ rankmart.verdict('means.delta', 'tests.p_adjusted', 'metrics.higher_is_better') }} as verdict,
    tests.min_detectable_delta,
    means.own_value as own_mean,
    means.reference_own_value as reference_own_mean,
    {{ rankmart.difference('(means.own_value - means.reference_own_value)', 'means.delta') }} as label_delta,
    coalesce(means.n_queries, 0) as n_queries,
    pairs.n_shared_queries,
    case when later.is_ranking then pairs.n_changed_rankings end as n_changed_rankings,
    later.n_queries as n_own_queries,
    earlier.n_queries as n_reference_queries,
    sides.depth,
    metrics.metric_order,
    later_scorers.metric is not null as is_scorer,
    {{ rankmart.method_of_test(samples, resampled) }} as test_method
from pairs
cross join metrics
cross join sides
inner join covered as later on pairs.system_name = later.system_name and later.side = 'after'
inner join covered as earlier on pairs.reference_name = earlier.system_name and earlier.side = 'before'
left join means on pairs.system_name = means.system_name and metrics.metric = means.metric
left join tests on pairs.system_name = tests.system_name and metrics.metric = tests.metric
left join scorers as later_scorers on later.fingerprint = later_scorers.fingerprint and metrics.metric = later_scorers.metric
left join scorers as earlier_scorers on earlier.fingerprint = earlier_scorers.fingerprint and metrics.metric = earlier_scorers.metric
where case
    when metrics.metric_order <= {{ metrics | length }} then later.is_ranking and earlier.is_ranking
    else later_scorers.metric is not null and earlier_scorers.metric is not null
end
