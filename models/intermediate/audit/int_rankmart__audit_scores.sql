{{ config(enabled=rankmart.feature_is_on('audit')) }}
{%- set settings = rankmart.settings() %}

with labels as (
    {{ rankmart.audit_label_sets(ref('rankmart__labels'), ref('rankmart__pool')) }}
),

lists as (
    select scored.label_set, answered.*
    from (select * from {{ ref('rankmart__lists') }} where n_results is not null) as answered
    inner join (select distinct label_set, query_id from labels) as scored on answered.query_id = scored.query_id
),

results as (
    select * from {{ ref('int_rankmart__results') }}
),

scale as (
    select threshold, max_grade from {{ ref('rankmart__settings') }}
),

{{ rankmart.score_lists(
    rankmart.parse_metrics(settings.metric), settings.gain, settings.depth, settings.nothing_relevant, label_keys=['label_set']
) }}
