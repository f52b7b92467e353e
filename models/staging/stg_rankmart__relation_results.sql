-- depends_on: {{ ref('stg_rankmart__inputs') }}
{%- set relation = rankmart.input_rows('runs') %}

{% if relation %}
{{ rankmart.ranked_results(relation, 'rankmart_runs') }}
{% else %}
{{ rankmart.literal_rows({
    'system_name': 'string',
    'query_id': 'string',
    'doc_id': 'string',
    'rank': 'integer',
    'score': 'double',
    'is_failed': 'boolean',
}) }}
{% endif %}
