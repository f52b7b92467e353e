{#- Ephemeral, because loaded runs are large and ranked already. -#}
{{ config(materialized='ephemeral') }}
{%- set stored_results = source('rankmart', 'results') %}
{%- set stored_lists = rankmart.stored_rows(source('rankmart', 'lists')) %}

select
    system_name,
    query_id,
    doc_id,
    rank,
    score
from {{ ref('stg_rankmart__relation_results') }}
where not is_failed

{% if rankmart.has_store() %}
union all

select
    loaded_lists.input_name as system_name,
    loaded_lists.query_id,
    loaded.doc_id,
    loaded.rank,
    loaded.score
from (select * from {{ stored_results }}) as loaded
inner join ({{ stored_lists }}) as loaded_lists
    on loaded.load_id = loaded_lists.load_id and loaded.list_number = loaded_lists.list_number
{% endif %}
