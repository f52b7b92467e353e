{% macro metric_mrr(k) %}
    {{ return({'term': 'case when is_relevant and relevant_so_far = 1 then ' ~ rankmart.share('1', 'rank') ~ ' end'}) }}
{% endmacro %}

{% macro metric_map(k) %}
    {{ return({
        'term': 'case when is_relevant then ' ~ rankmart.share('relevant_so_far', 'rank') ~ ' end',
        'value': '{sum} / nullif(n_relevant, 0)',
    }) }}
{% endmacro %}

{% macro metric_bpref(k) %}
    {% set outranked = rankmart.share('least(nonrelevant_so_far, n_relevant)', 'least(n_nonrelevant, n_relevant)') %}
    {{ return({
        'term': 'case when is_relevant then 1 - coalesce(' ~ outranked ~ ', 0) end',
        'value': '{sum} / nullif(n_relevant, 0)',
    }) }}
{% endmacro %}
