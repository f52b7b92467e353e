{{ config(enabled=rankmart.feature_is_on('audit')) }}
{%- set draws = rankmart.store_table('draws') %}
-- depends_on: {{ ref('stg_rankmart__inputs') }}

{{ rankmart.literal_rows({'round_number': 'integer', 'query_id': 'string', 'doc_id': 'string',
    'chance': 'double', 'is_drawn': 'boolean'}) }}

{% if rankmart.has_stored(draws) %}
union all
select round_number, query_id, doc_id, chance, is_drawn
from {{ draws }}
where suite = {{ rankmart.literal(rankmart.suite()) }}
{% endif %}
