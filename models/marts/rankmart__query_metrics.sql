{%- set settings = rankmart.settings() %}
{%- set has_evals = rankmart.feature_is_on('evals') %}

with lists as (
    select system_name, query_id, 1 as repeat_number, n_results from {{ ref('rankmart__lists') }}
    where n_results is not null
    {%- if has_evals %}
    union all
    select system_name, query_id, repeat_number, least(max(rank), {{ settings.depth or 'max(rank)' }}) as n_results
    from {{ ref('int_rankmart__later_repeats') }}
    where query_id in (select query_id from {{ ref('rankmart__queries') }})
    group by system_name, query_id, repeat_number
    {%- endif %}
),

results as (
    select system_name, query_id, 1 as repeat_number, doc_id, rank from {{ ref('int_rankmart__results') }}
    {%- if has_evals %}
    union all
    select system_name, query_id, repeat_number, doc_id, rank from {{ ref('int_rankmart__later_repeats') }}
    {%- endif %}
),

labels as (
    select * from {{ ref('rankmart__labels') }}
    where query_id in (select query_id from {{ ref('rankmart__queries') }})
),

scale as (
    select threshold, max_grade from {{ ref('rankmart__settings') }}
),

{{ rankmart.score_lists(
    rankmart.parse_metrics(settings.metric), settings.gain, settings.depth, settings.nothing_relevant, has_repeats=has_evals
) }}

{%- if has_evals %}

union all

select system_name, query_id, metric, value
from {{ ref('int_rankmart__case_scores') }}
where value is not null and query_id in (select query_id from {{ ref('rankmart__queries') }})
{%- endif %}
