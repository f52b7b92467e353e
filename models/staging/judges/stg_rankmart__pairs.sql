{{ config(enabled=rankmart.feature_is_on('judges')) }}
{%- set relation = rankmart.input_rows('pairs') %}
{%- set stored = rankmart.stored_rows(rankmart.store_table('votes')) %}

with pairs as (
    {{ rankmart.literal_rows({'query_id': 'string', 'doc_id': 'string'}) }}

    {% if relation %}
    {%- set columns = rankmart.input_columns(relation, ['query_id', 'doc_id'], 'rankmart_pairs') %}
    {%- do rankmart.refuse_rows(
        'select ' ~ columns.query_id ~ ', ' ~ columns.doc_id ~ ' from ' ~ relation
        ~ ' where ' ~ columns.query_id ~ ' is null or ' ~ columns.doc_id ~ ' is null',
        'rankmart_pairs has a null id', 'Fill it in, or filter these rows out.'
    ) %}
    union all
    select {{ rankmart.as_text(columns.query_id) }} as query_id, {{ rankmart.as_text(columns.doc_id) }} as doc_id
    from {{ relation }}
    {% endif %}

    {% if rankmart.has_store() %}
    union all
    select query_id, doc_id
    from ({{ stored }}) as loaded
    where input_kind = 'pairs'
    {% endif %}
)

select distinct
    query_id,
    doc_id
from pairs
