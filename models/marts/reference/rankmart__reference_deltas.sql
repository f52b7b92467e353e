{{ config(enabled=rankmart.feature_is_on('reference'), tags=['rankmart_reference']) }}

with rescored as (
    select * from {{ ref('int_rankmart__compared_scores') }}
),

pairs as (
    select * from {{ ref('int_rankmart__reference_lists') }}
    where is_paired
),

directions as (
    select * from {{ ref('int_rankmart__reference_metrics') }}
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
