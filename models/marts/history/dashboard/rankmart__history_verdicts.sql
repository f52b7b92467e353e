{{ config(enabled=rankmart.feature_is_on('dashboard')) }}
-- depends_on: {{ ref('rankmart__history_inputs') }}

with comparisons as (
    select system_name, metric, baseline_name, verdict, verdict_basis, delta, ci_low, ci_high, p_adjusted
    from {{ ref('rankmart__comparisons') }}
    {%- if rankmart.feature_is_on('reference') %}
    {#- A single system is compared with itself on the reference date. #}
    union all
    select system_name, metric, reference_name, verdict, verdict_basis, delta, ci_low, ci_high, p_adjusted
    from {{ ref('rankmart__reference_comparisons') }}
    where (select count(*) from {{ ref('rankmart__systems') }}) = 1
    {%- endif %}
)

select
    settings.suite,
    settings.as_of_date,
    settings.invocation_id as evaluation_id,
    means.system_name,
    means.metric,
    means.mean,
    comparisons.baseline_name,
    comparisons.verdict,
    comparisons.verdict_basis,
    comparisons.delta,
    comparisons.ci_low,
    comparisons.ci_high,
    comparisons.p_adjusted,
    coverage.coverage,
    coverage.judge_share,
    coverage.zero_result_rate,
    coverage.weighted_zero_result_rate
from (select * from {{ ref('rankmart__system_metrics') }}) as means
cross join (select * from {{ ref('rankmart__settings') }}) as settings
inner join (select * from {{ ref('rankmart__coverage') }}) as coverage on means.system_name = coverage.system_name
left join comparisons on means.system_name = comparisons.system_name and means.metric = comparisons.metric
where {{ rankmart.is_not_kept_yet('rankmart__history_verdicts', 'evaluation_id', 'settings.invocation_id') }}
