{#- Selects the corrected means or deltas, as `statistic` says. -#}
{% macro corrected_estimates(statistic) %}
with wanted as (
    select distinct system_name, metric from {{ ref('int_rankmart__audit_values') }}
    where statistic = '{{ statistic }}'
),

computed as (
    select * from {{ ref('int_rankmart__corrections') }}
),

corrections as (
    {{ rankmart.current_rows('computed', [ref('int_rankmart__audit_values')]) }} and statistic = '{{ statistic }}'
),

audit as (
    select * from {{ ref('int_rankmart__audit_summary') }}
),

settings as (
    select * from {{ ref('rankmart__settings') }}
)

select
    wanted.system_name,
    {%- if statistic == 'delta' %}
    settings.baseline_name,
    {%- endif %}
    wanted.metric,
    {%- for column in ['estimate', 'ci_low', 'ci_high'] %}
    case when not audit.is_leaked then corrections.{{ column }} end as {{ column }},
    {%- endfor %}
    corrections.audit_estimate,
    corrections.audit_ci_low,
    corrections.audit_ci_high,
    corrections.predicted_weight,
    corrections.n_audited,
    corrections.n_queries,
    case when audit.is_leaked then 'the audit has leaked into the gold labels' else corrections.reason end as reason,
    {{ rankmart.statistics_status('corrections.input_hash', 'computed') }} as statistics_status
from wanted
cross join audit
cross join settings
left join corrections on wanted.system_name = corrections.system_name and wanted.metric = corrections.metric
{% endmacro %}
