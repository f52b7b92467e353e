{{ config(enabled=rankmart.feature_is_on('audit')) }}
{%- set keys = ['statistic', 'system_name', 'metric', 'dimension', 'segment'] %}

with wanted as (
    select distinct {{ keys | join(', ') }} from {{ ref('int_rankmart__audit_values') }}
),

computed as (
    select * from {{ rankmart.python_output('int_rankmart__corrections') }}
),

corrections as (
    {{ rankmart.current_rows('computed', [ref('int_rankmart__audit_values')]) }}
),

audit as (
    select * from {{ ref('int_rankmart__audit_summary') }}
),

usable as (
    select
        wanted.*,
        {%- for column in ['estimate', 'ci_low', 'ci_high', 'p_value'] %}
        case when not audit.is_leaked then corrections.{{ column }} end as {{ column }},
        {%- endfor %}
        corrections.audit_estimate,
        corrections.audit_ci_low,
        corrections.audit_ci_high,
        corrections.predicted_weight,
        corrections.n_audited,
        corrections.n_queries,
        case when audit.is_leaked then 'the audit has leaked into the gold labels' else corrections.reason end as reason,
        {{ rankmart.statistics_status('corrections.input_hash', 'computed') }} as statistics_status,
        cast(null as bigint) as n_graded_pairs,
        cast(null as bigint) as labels_needed
    from wanted
    cross join audit
    left join corrections
        on
            {%- for key in keys %}
            {{ 'and' if not loop.first }} wanted.{{ key }} = corrections.{{ key }}
            {%- endfor %}

    union all

    select
        {{ keys | join(', ') }},
        estimate,
        ci_low,
        ci_high,
        p_value,
        {%- for column in ['audit_estimate', 'audit_ci_low', 'audit_ci_high', 'predicted_weight'] %}
        {{ rankmart.as_double('null') }} as {{ column }},
        {%- endfor %}
        n_audited,
        n_queries,
        reason,
        'current' as statistics_status,
        n_graded_pairs,
        labels_needed
    from {{ ref('int_rankmart__targeted_estimates') }}
)

{{ rankmart.with_holm('usable', 'statistic, metric, dimension') }}
