{{ config(enabled=rankmart.feature_is_on('audit')) }}

with estimates as (
    select * from {{ ref('rankmart__estimates') }}
    where basis = 'audit' or obstacle is not null
),

audit as (
    select sum(n_graded_pairs) as n_grades, cast(sum(case when unit = 'pair' then n_graded_pairs end) as bigint) as n_graded_pairs
    from {{ ref('rankmart__audit_rounds') }}
),

{#- The audit's part of the variance falls as the grades grow, and the queries' part stays. #}
whole as (
    select
        estimates.*,
        power(value / {{ rankmart.normal_quantile(
            rankmart.as_double(rankmart.settings().alpha) ~ ' / power(n_looks + 1, 2) / count(*) over (partition by statistic, metric)'
        ) }} / nullif(standard_error, 0), 2) - (1 - audit_variance_share) as room
    from estimates
    where scope = 'whole'
)

select
    whole.statistic,
    whole.system_name,
    whole.other_name,
    whole.metric,
    {%- for column in ['value', 'ci_low', 'ci_high', 'p_value', 'p_adjusted'] %}
    case when whole.obstacle is null then whole.{{ column }} end as {{ 'estimate' if loop.first else column }},
    {%- endfor %}
    alone.value as audit_estimate,
    alone.ci_low as audit_ci_low,
    alone.ci_high as audit_ci_high,
    whole.n_audited,
    whole.n_queries,
    whole.obstacle,
    {{ rankmart.obstacle_sentence('whole.obstacle') }} as reason,
    audit.n_graded_pairs,
    cast(case
        when whole.verdict = 'no detectable difference' and room > 0 and whole.audit_variance_share > 0
            then ceil(least(greatest(audit.n_grades * (whole.audit_variance_share / room - 1), 1), 1e15))
    end as bigint) as labels_needed
from whole
cross join audit
left join estimates as alone
    on alone.scope = 'audit alone' and whole.statistic = alone.statistic
        and whole.system_name = alone.system_name and whole.metric = alone.metric
