{%- set stored = rankmart.stored_rows(rankmart.store_table('lists')) %}
{%- set relation_results = ref('stg_rankmart__relation_results') %}
{%- do rankmart.refuse_rows(
    'select input_name as system_name from ' ~ ref('stg_rankmart__inputs')
    ~ " where input_kind = 'runs' and input_name in (select system_name from " ~ relation_results ~ ')',
    'A loaded run has the name of a system in rankmart_runs',
    'Rename the system, or drop the loaded run with `rankmart evaluate` and load it as NAME=FILE.'
) %}

with trials as (
    {{ rankmart.eval_rows(rankmart.store_table('trials'), {'query_id': 'string', 'case_digest': 'string', 'n_results': 'integer'}) }}
),

cases as (
    select system_name, query_id, max(case_digest) as case_digest, count(n_results) as n_rankings
    from trials
    group by system_name, query_id
)

select
    system_name,
    query_id,
    cast(count(rank) as integer) as n_results,
    {{ rankmart.count_where('is_failed') }} > 0 as is_failed,
    {{ rankmart.as_double('null') }} as latency_ms,
    min(input_position) as input_position,
    {{ rankmart.as_text('null') }} as case_digest
from {{ relation_results }}
group by system_name, query_id

{% if rankmart.has_store() %}
union all

select
    loaded.input_name as system_name,
    loaded.query_id,
    case when coalesce(cases.n_rankings, 1) > 0 then loaded.n_results end as n_results,
    loaded.status = 'failed' as is_failed,
    loaded.latency_ms,
    loaded.input_position,
    cases.case_digest
from ({{ stored }}) as loaded
left join cases on loaded.input_name = cases.system_name and loaded.query_id = cases.query_id
{% endif %}
