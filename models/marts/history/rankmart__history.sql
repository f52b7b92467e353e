-- depends_on: {{ ref('rankmart__history_inputs') }}

with estimates as (
    select * from {{ ref('rankmart__estimates') }}
    where scope in ('whole', 'segment', 'only language')
),

{#- A system with no value on any query has no estimate, and is recorded all the same. #}
means as (
    select system_name, metric, 'all' as dimension, 'all' as segment, mean, n_queries, ci_low, ci_high, test_method, basis, raw_mean
    from {{ ref('rankmart__system_metrics') }}
    union all
    select system_name, metric, dimension, segment, value, n_queries, ci_low, ci_high, test_method, basis, raw_value
    from estimates
    where statistic = 'mean' and scope <> 'whole'
),

{#- A delta is from the baseline. For a single system it is from the reference date. #}
deltas as (
    select
        system_name, metric, dimension, segment, value, raw_value, ci_low, ci_high, p_adjusted, verdict,
        {{ rankmart.as_date('null') }} as reference_date,
        {{ rankmart.as_double('null') }} as label_delta,
        {{ rankmart.as_double('null') }} as mix_delta
    from estimates
    where statistic = 'delta'
    {%- if rankmart.feature_is_on('reference') %}
    union all
    select * from {{ ref('int_rankmart__date_changes') }}
    {%- endif %}
)

select
    settings.invocation_id as evaluation_id,
    settings.evaluated_at,
    means.system_name,
    means.metric,
    means.dimension,
    means.segment,
    means.mean,
    means.n_queries,
    deltas.value as delta,
    means.ci_low,
    means.ci_high,
    deltas.ci_low as delta_ci_low,
    deltas.ci_high as delta_ci_high,
    case when means.dimension = 'all' then deltas.p_adjusted end as p_adjusted,
    case when means.dimension = 'all' then coverage.coverage end as coverage,
    settings.suite,
    settings.as_of_date,
    means.test_method,
    means.basis,
    means.raw_mean,
    deltas.raw_value as raw_delta,
    deltas.verdict,
    deltas.reference_date,
    deltas.label_delta,
    deltas.mix_delta
from means
cross join (select * from {{ ref('rankmart__settings') }}) as settings
inner join (select * from {{ ref('rankmart__coverage') }}) as coverage on means.system_name = coverage.system_name
left join deltas
    on
        means.system_name = deltas.system_name and means.metric = deltas.metric
        and means.dimension = deltas.dimension and means.segment = deltas.segment
where {{ rankmart.is_not_kept_yet('rankmart__history', 'evaluation_id', 'settings.invocation_id') }}
