{% macro metric_dcg(k) %}
    {{ return({'term': 'gain * ln(2) / ln(rank + 1)'}) }}
{% endmacro %}

{% macro metric_ndcg(k) %}
    {% set term = rankmart.metric_dcg(k).term %}
    {{ return({'term': term, 'ideal': term, 'value': '{sum} / nullif({ideal}, 0)'}) }}
{% endmacro %}
