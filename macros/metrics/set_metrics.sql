{#- As in trec_eval, a list shorter than k is still divided by k. -#}
{% macro metric_precision(k) %}
    {{ return({
        'term': 'case when is_relevant then 1 end',
        'value': '{sum} / nullif(' ~ (k or 'n_results') ~ ', 0)',
    }) }}
{% endmacro %}

{% macro metric_recall(k) %}
    {{ return({'term': 'case when is_relevant then 1 end', 'value': '{sum} / nullif(n_relevant, 0)'}) }}
{% endmacro %}

{#- The harmonic mean of hits / k and hits / n_relevant. -#}
{% macro metric_f1(k) %}
    {{ return({
        'term': 'case when is_relevant then 1 end',
        'value': '2 * {sum} / nullif(' ~ (k or 'n_results') ~ ' + n_relevant, 0)',
    }) }}
{% endmacro %}

{% macro metric_rprec(k) %}
    {{ return({
        'term': 'case when is_relevant and rank <= n_relevant then 1 end',
        'value': '{sum} / nullif(n_relevant, 0)',
    }) }}
{% endmacro %}

{% macro metric_success(k) %}
    {{ return({'term': 'case when is_relevant and relevant_so_far = 1 then 1 end'}) }}
{% endmacro %}

{% macro metric_judged(k) %}
    {{ return({
        'term': '1',
        'value': '{sum} / nullif(' ~ ('least(n_results, ' ~ k ~ ')' if k else 'n_results') ~ ', 0)',
    }) }}
{% endmacro %}
