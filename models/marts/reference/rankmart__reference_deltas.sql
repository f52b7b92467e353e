{{ config(enabled=rankmart.feature_is_on('reference'), tags=['rankmart_reference']) }}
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

rescored as (
    with {{ rankmart.score_lists(metrics, settings.gain, none, settings.nothing_relevant, label_keys=['label_set'], has_repeats=true) }}

    union all

    {#- A scorer cannot be run again, so its values stand under any labels. #}
    select label_sets.label_set, scores.fingerprint as system_name, scores.query_id, scores.metric, scores.value
    from scores
    inner join label_sets on scores.fingerprint = label_sets.fingerprint
),

pairs as (
    select * from {{ ref('int_rankmart__reference_lists') }}
    where is_paired
),

directions as (
    {{ rankmart.literal_rows({'metric': 'string', 'higher_is_better': 'boolean'}, metrics) }}
    union all
    select distinct metric, higher_is_better from scores
    where fingerprint in (select fingerprint from pairs)
),

paired as (
    select
        pairs.system_name,
        pairs.reference_name,
        directions.metric,
        pairs.query_id,
        pairs.query_text,
        pairs.weight_share,
        pairs.is_changed,
        directions.higher_is_better,
        later.value,
        earlier.value as reference_value,
        {{ rankmart.difference('later.value', 'earlier.value') }} as delta,
        later_alone.value as own_value,
        earlier_alone.value as reference_own_value
    from pairs
    cross join directions
    {%- for name, join, label_set, fingerprint in [
        ('later', 'inner', 'pool', 'fingerprint'),
        ('earlier', 'inner', 'pool', 'reference_fingerprint'),
        ('later_alone', 'left', 'after', 'fingerprint'),
        ('earlier_alone', 'left', 'before', 'reference_fingerprint'),
    ] %}
    {{ join }} join rescored as {{ name }}
        on
            pairs.{{ fingerprint }} = {{ name }}.system_name
            and pairs.query_id = {{ name }}.query_id
            and directions.metric = {{ name }}.metric
            and {{ name }}.label_set = '{{ label_set }}'
    {%- endfor %}
)

select
    system_name,
    reference_name,
    metric,
    query_id,
    query_text,
    value,
    reference_value,
    delta,
    {{ rankmart.outcome('delta', 'higher_is_better') }} as outcome,
    is_changed as is_ranking_changed,
    own_value,
    reference_own_value,
    weight_share
from paired
