{%- set settings = rankmart.settings() %}
{%- set metrics = rankmart.parse_metrics(settings.metric) %}
{%- set side_lists = ref('int_rankmart__side_lists') %}

with labels as (
    select * from {{ ref('int_rankmart__side_labels') }}
),

lists as (
    select distinct 'pool' as label_set, fingerprint as system_name, query_id, n_results from {{ side_lists }}
    union all
    select distinct side as label_set, fingerprint as system_name, query_id, n_results from {{ side_lists }}
),

results as (
    select fingerprint as system_name, query_id, doc_id, rank from {{ ref('int_rankmart__side_results') }}
),

scale as (
    select
        (select max(threshold) from {{ ref('int_rankmart__sides') }} where side = 'after') as threshold,
        {{ rankmart.max_grade() }} as max_grade
    from labels
),

rescored as (
    with {{ rankmart.score_lists(metrics, settings.gain, none, settings.nothing_relevant, per_label_set=true) }}
),

pairs as (
    select * from {{ ref('int_rankmart__reference_lists') }}
    where is_paired
),

directions as (
    {{ rankmart.literal_rows({'metric': 'string', 'higher_is_better': 'boolean'}, metrics) }}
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
