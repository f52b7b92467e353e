{% macro metric_dcg(k) %}
    {{ return({'term': 'gain * ln(2) / ln(rank + 1)'}) }}
{% endmacro %}

{% macro metric_ndcg(k) %}
    {% set term = rankmart.metric_dcg(k).term %}
    {{ return({'term': term, 'ideal': term, 'value': '{sum} / nullif({ideal}, 0)'}) }}
{% endmacro %}

{#- The DCG of a list that has only the top grade. NULL without a cutoff, or with a very deep one. -#}
{% macro highest_dcg(k) %}
    {% if not k or k > 100 %}
        {{ return(rankmart.as_double('null')) }}
    {% endif %}
    {{ return('(select ' ~ rankmart.gain_of('least(max(max_grade), 1000)', rankmart.settings().gain) ~ ' from scale)'
        ~ ' * ln(2) * (1 / ln(' ~ range(2, k + 2) | join(') + 1 / ln(') ~ '))') }}
{% endmacro %}
