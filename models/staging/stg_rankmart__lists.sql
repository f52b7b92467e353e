{%- set stored = rankmart.stored_rows(source('rankmart', 'lists')) %}
{%- set relation_results = ref('stg_rankmart__relation_results') %}
{%- do rankmart.refuse_rows(
    'select input_name as system_name from ' ~ ref('rankmart__inputs')
    ~ " where input_kind = 'runs' and input_name in (select system_name from " ~ relation_results ~ ')',
    'A loaded run has the name of a system in rankmart_runs',
    'Rename the system, or drop the loaded run with `rankmart evaluate` and load it as NAME=FILE.'
) %}

select
    system_name,
    query_id,
    cast(count(rank) as integer) as n_results,
    count(rank) = 0 as is_failed,
    {{ rankmart.as_double('null') }} as latency_ms,
    0 as input_position
from {{ relation_results }}
group by system_name, query_id

{% if rankmart.has_store() %}
union all

select
    input_name as system_name,
    query_id,
    n_results,
    status = 'failed' as is_failed,
    latency_ms,
    input_position
from ({{ stored }}) as loaded
{% endif %}
