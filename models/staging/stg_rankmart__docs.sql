{#- Ephemeral, because a catalogue is large and only the pooled documents are read from it. -#}
{{ config(materialized='ephemeral') }}
{%- set relation = rankmart.input_relation('docs') %}
{%- set stored = rankmart.preferred_rows(source('rankmart', 'docs'), 'doc_id', 'docs') %}

{% if relation %}
{%- set columns = rankmart.input_columns(relation, ['doc_id'], 'rankmart_docs') %}
{%- do rankmart.check_unique_ids(relation, columns.doc_id, 'rankmart_docs') %}

select
    {{ rankmart.as_text(columns.pop('doc_id')) }} as doc_id,
    {{ rankmart.as_text(columns.pop('title', 'null')) }} as title,
    {{ rankmart.as_text(columns.pop('text', 'null')) }} as text,
    {{ rankmart.json_object_text(columns) }} as fields
from {{ relation }}

{% elif rankmart.has_store() %}
select
    doc_id,
    title,
    text,
    fields
from ({{ stored }}) as loaded

{% else %}
{{ rankmart.literal_rows({'doc_id': 'string', 'title': 'string', 'text': 'string', 'fields': 'string'}) }}
{% endif %}
