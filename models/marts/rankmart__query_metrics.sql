{%- set settings = rankmart.settings() %}

with lists as (
    select * from {{ ref('rankmart__lists') }}
    where not is_failed
),

results as (
    select * from {{ ref('stg_rankmart__results') }}
),

labels as (
    select * from {{ ref('rankmart__labels') }}
    where query_id in (select query_id from {{ ref('rankmart__queries') }})
),

scale as (
    select threshold, max_grade from {{ ref('rankmart__settings') }}
),

{{ rankmart.score_lists(
    rankmart.parse_metrics(settings.metric), settings.gain, settings.depth, settings.nothing_relevant
) }}
