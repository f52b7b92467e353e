{% macro metric_err(k) %}
    {{ return({'term': 'stop_chance * ' ~ rankmart.decayed('log_reach') ~ ' / rank'}) }}
{% endmacro %}

{% macro metric_rbp(k) %}
    {{ return({'term': 'case when is_relevant then ' ~ rankmart.rbp_weight() ~ ' end'}) }}
{% endmacro %}

{#- The weights of all ranks add up to 1. So what the labelled results leave over belongs to the gaps and to the ranks below the
    list. -#}
{% macro metric_rbp_residual(k) %}
    {{ return({'term': rankmart.rbp_weight(), 'value': 'greatest(1 - {sum}, 0)'}) }}
{% endmacro %}

{% macro rbp_weight() %}
    {% set persistence = rankmart.as_double('0.9') %}
    {{ return('(1 - ' ~ persistence ~ ') * ' ~ rankmart.decayed('(rank - 1) * ln(' ~ persistence ~ ')')) }}
{% endmacro %}
