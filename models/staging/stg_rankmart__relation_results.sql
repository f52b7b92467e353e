-- depends_on: {{ ref('stg_rankmart__inputs') }}
{%- set relation = rankmart.input_rows('runs') %}

with own as (
    {%- if relation %}
    {{ rankmart.ranked_results(relation, 'rankmart_runs') }}
    {%- else %}
    {{ rankmart.literal_rows({
        'system_name': 'string', 'query_id': 'string', 'doc_id': 'string', 'rank': 'integer', 'score': 'double', 'is_failed': 'boolean',
    }) }}
    {%- endif %}
)

select own.*, 0 as input_position from own

{%- if rankmart.feature_is_on('clicks') %}

union all

{#- What the log showed comes first, and so is the baseline. A run of the same name takes its place. #}
select system_name, query_id, doc_id, rank, {{ rankmart.as_double('null') }} as score, false as is_failed, -1 as input_position
from {{ ref('stg_rankmart__logged_runs') }}
where
    system_name not in (select input_name from {{ ref('stg_rankmart__inputs') }} where input_kind = 'runs')
    {%- if rankmart.has_search_log() %}
    and system_name not in (select distinct system_name from own)
    {%- endif %}
{%- endif %}
