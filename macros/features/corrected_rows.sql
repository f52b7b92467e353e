{#- Selects the means and deltas that an audit has corrected, for the core. None when that feature is off. -#}
{% macro corrected_rows() %}
    {%- if rankmart.feature_is_on('audit') %}
    select * from {{ ref('int_rankmart__corrected') }}
    {%- else %}
    {{ rankmart.literal_rows({
        'statistic': 'string', 'system_name': 'string', 'metric': 'string', 'dimension': 'string', 'segment': 'string',
        'estimate': 'double', 'ci_low': 'double', 'ci_high': 'double', 'p_value': 'double', 'p_adjusted': 'double',
        'n_audited': 'bigint', 'statistics_status': 'string',
    }) }}
    {%- endif %}
{% endmacro %}
