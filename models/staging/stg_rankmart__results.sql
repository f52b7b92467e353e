{#- Ephemeral, because loaded runs are large and ranked already. -#}
{{ config(materialized='ephemeral') }}
{%- set stored = rankmart.stored_rows(source('rankmart', 'results')) %}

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
    input_name as system_name,
    query_id,
    doc_id,
    rank,
    score
from ({{ stored }}) as loaded
{% endif %}
