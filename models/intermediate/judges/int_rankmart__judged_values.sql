{{ config(enabled=rankmart.feature_is_on('judges')) }}
{%- set settings = rankmart.settings() %}

with merged as (
    select * from {{ ref('rankmart__labels') }}
),

labels as (
    {{ rankmart.labels_by_judges('merged') }}
),

lists as (
    select * from {{ ref('rankmart__lists') }}
    where n_results is not null and query_id in (select query_id from labels)
),

results as (
    select * from {{ ref('int_rankmart__results') }}
),

scale as (
    select threshold, max_grade from {{ ref('rankmart__settings') }}
),

{{ rankmart.score_lists(rankmart.parse_metrics(settings.metric), settings.gain, settings.depth, settings.nothing_relevant) }}
