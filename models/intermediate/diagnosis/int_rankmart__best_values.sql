{{ config(enabled=rankmart.feature_is_on('diagnosis')) }}
{%- set settings, metric = rankmart.settings(), rankmart.diagnosed_metric() %}

with labels as (
    select * from {{ ref('rankmart__labels') }}
    where query_id in (select query_id from {{ ref('rankmart__queries') }})
),

scale as (
    select threshold, max_grade from {{ ref('rankmart__settings') }}
),

{#- The ideal list is scored as one more system, under the empty name. #}
ideal_results as (
    select '' as system_name, query_id, doc_id, row_number() over (partition by query_id order by exact_grade desc) as rank
    from labels
    cross join scale
    where exact_grade {{ '> 0' if metric.needs == 'gain' else '>= ' ~ (metric.own_threshold or 'threshold') }}
),

results as (
    select system_name, query_id, doc_id, best_rank as rank from {{ ref('int_rankmart__best_orders') }}
    union all
    select system_name, query_id, doc_id, rank from ideal_results
),

lists as (
    select system_name, query_id, n_results from {{ ref('rankmart__lists') }}
    where n_results is not null
    union all
    select system_name, query_id, count(*) as n_results from ideal_results
    group by system_name, query_id
),

{{ rankmart.score_lists([metric], settings.gain, none, settings.nothing_relevant) }}
