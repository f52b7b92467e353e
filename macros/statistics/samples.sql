{#- The first steps from labels to verdicts. The systems of this evaluation take them, and so do those of a reference. -#}

{#- Selects the columns of int_rankmart__observations, from the CTE `label_values` (system_name, metric,
    query_id, weight_share, value). `corrected` is a query of the rows that an audit puts in their place. -#}
{% macro observations(corrected=none) %}
{%- set settings, null = rankmart.settings(), rankmart.as_double('null') %}
{%- set metrics = rankmart.parse_metrics(settings.metric) %}
select
    best.*,
    {#- A scorer is taken to run from 0 to 1 unless one of its values lies outside. #}
    case metric
        {%- for metric in metrics if metric.get('is_unbounded') %}
        when '{{ metric.metric }}' then {{ rankmart.highest_dcg(metric.k) }}
        {%- endfor %}
        when '' then {{ null }}
        else case when coalesce(max(abs(raw_value - 0.5)) over (partition by metric), 0) <= 0.5 + 1e-9 then 1 end
    end as highest,
    case when coalesce(min(raw_value) over (partition by metric), 0) >= 0 then {{ rankmart.as_double('0') }} end as lowest
from (
    select
        system_name, metric, query_id, weight_share,
        value as raw_value, value, {{ rankmart.as_double('1') }} as counted, value as predicted, {{ null }} as human_value,
        {{ null }} as audit_weight, false as is_open, true as is_settled, true as lists_differ, {{ null }} as doubt, 1 as n_looks,
        {{ rankmart.as_text("'labels'") }} as basis,
        {{ rankmart.audit_obstacle() if corrected else rankmart.as_text('null') }} as obstacle
    from label_values
    {%- if corrected %}
    where metric not in (select metric from ({{ corrected }}) as corrected)
    union all
    select corrected.*, 'audit' as basis, null as obstacle from ({{ corrected }}) as corrected
    {%- endif %}
) as best
{% endmacro %}


{#- The columns of a sample after its keys. A mean's come from the observation `own`, and a delta's from `own` and `other`. -#}
{% macro sample_columns(statistic) %}
    own.metric, own.query_id, own.weight_share, own.counted, own.n_looks, own.basis, own.obstacle,
    {%- for column in ['raw_value', 'value', 'predicted', 'human_value', 'doubt'] %}
    {{ 'own.' ~ column if statistic == 'mean' else rankmart.difference('own.' ~ column, 'other.' ~ column) }} as {{ column }},
    {%- endfor %}
    {%- if statistic == 'mean' %}
    {{ rankmart.as_double('null') }} as other_value, own.audit_weight, own.is_open, own.is_settled, own.lowest, own.highest
    {%- else %}
    other.value as other_value,
    greatest(own.audit_weight, other.audit_weight) as audit_weight,
    (own.is_open or other.is_open) and own.lists_differ as is_open,
    own.is_settled and other.is_settled as is_settled,
    -own.highest as lowest,
    own.highest
    {%- endif %}
{% endmacro %}


{#- Selects the CTE `samples` as the input of resampling. -#}
{% macro resampling_input() %}
    {%- set settings = rankmart.settings() %}
    {{ rankmart.python_input(
        'samples', ['statistic', 'system_name', 'metric', 'query_id', 'value', 'weight_share', 'basis'],
        {'seed': settings.seed, 'test': settings.test},
    ) }}
{% endmacro %}
