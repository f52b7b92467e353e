{{ config(enabled=rankmart.feature_is_on('reference')) }}
{%- set settings = rankmart.settings() %}
{%- set metrics = rankmart.parse_metrics(settings.metric) %}
{%- set side_lists = ref('int_rankmart__side_lists') %}

with labels as (
    select * from {{ ref('int_rankmart__side_labels') }}
),

results as (
    select fingerprint as system_name, query_id, repeat_number, doc_id, rank from {{ ref('int_rankmart__side_results') }}
),

repeats as (
    select fingerprint as system_name, query_id, 1 as repeat_number, n_results from {{ side_lists }}
    where n_results is not null
    union all
    select system_name, query_id, repeat_number, count(doc_id) as n_results from results
    where repeat_number > 1
    group by system_name, query_id, repeat_number
),

label_sets as (
    select distinct 'pool' as label_set, fingerprint from {{ side_lists }}
    union all
    select distinct side as label_set, fingerprint from {{ side_lists }}
),

lists as (
    select distinct label_sets.label_set, repeats.*
    from repeats
    inner join label_sets on repeats.system_name = label_sets.fingerprint
),

scores as (
    select * from ({{ rankmart.compared_scores() }}) as both_sides
    where value is not null
),

scale as (
    select
        (select max(threshold) from {{ ref('int_rankmart__sides') }} where side = 'after') as threshold,
        {{ rankmart.max_grade() }} as max_grade
    from labels
),

{{ rankmart.score_lists(metrics, settings.gain, none, settings.nothing_relevant, label_keys=['label_set'], has_repeats=true) }}

union all

{#- A scorer cannot be run again, so its values stand under any labels. #}
select label_sets.label_set, scores.fingerprint as system_name, scores.query_id, scores.metric, scores.value
from scores
inner join label_sets on scores.fingerprint = label_sets.fingerprint
