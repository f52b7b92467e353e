{%- set relation = rankmart.input_rows('queries') %}
{%- set stored_queries = rankmart.store_table('queries') %}
{%- set stored_fields = rankmart.store_table('query_fields') %}
-- depends_on: {{ ref('stg_rankmart__inputs') }}

{% if relation %}
{%- set columns = rankmart.input_columns(relation, ['query_id', 'query_text'], 'rankmart_queries') %}
{%- do rankmart.check_unique_ids(relation, columns.query_id, 'rankmart_queries') %}
{%- do rankmart.refuse_rows(
    'select count(*) as n_rows from ' ~ relation ~ ' having count(*) = 0',
    'rankmart_queries is empty', 'Give it rows, or drop the var to score every labelled query.'
) %}

select
    {{ rankmart.as_text(columns.query_id) }} as query_id,
    {{ rankmart.as_text(columns.query_text) }} as query_text,
    {%- for name, column in columns.items() if name not in ('query_id', 'query_text') %}
    {{ column }},
    {%- endfor %}
    true as rankmart_is_listed
from {{ relation }}

{% elif rankmart.has_store() %}
{%- set fields = rankmart.stored_query_fields(stored_fields) %}

with queries as (
    {{ rankmart.preferred_rows(stored_queries, 'query_id', 'queries') }}
),

fields as (
    select
        {%- for field, kind in fields.items() %}
        cast(
            max(case when field = {{ rankmart.literal(field) }} then value end) as {{ rankmart.type_name(kind) }}
        ) as field_{{ loop.index }},
        {%- endfor %}
        query_id
    from ({{ rankmart.preferred_rows(stored_fields, 'query_id, field', 'queries') }}) as preferred
    group by query_id
)

select
    queries.query_id,
    queries.query_text,
    {%- for field in fields %}
    fields.field_{{ loop.index }} as {{ rankmart.identifier(field) }},
    {%- endfor %}
    queries.input_kind = 'queries' as rankmart_is_listed
from queries
left join fields on queries.query_id = fields.query_id

{% else %}
{{ rankmart.literal_rows({'query_id': 'string', 'query_text': 'string', 'rankmart_is_listed': 'boolean'}) }}
{% endif %}
