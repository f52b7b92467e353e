{{ config(enabled=rankmart.feature_is_on('gate')) }}
{%- set settings = rankmart.settings() %}
{%- set against_baseline = ref('rankmart__query_deltas') %}
{%- set against_reference = ref('rankmart__reference_deltas') if rankmart.feature_is_on('reference') else none %}

with rules as (
    {{ rankmart.rule_rows(settings, ['max_drop', 'max_relative_drop']) }}
),

deltas as (
    select system_name, metric, query_id, delta, {{ 'reference_value' if settings.reference else 'baseline_value' }} as baseline_value
    from {{ against_reference if settings.reference and against_reference else against_baseline }}
),

members as (
    {{ rankmart.gated_segments() }}
),

queries as (
    select * from {{ ref('rankmart__queries') }}
),

samples as (
    select
        deltas.system_name,
        deltas.metric,
        members.dimension,
        members.segment,
        deltas.query_id,
        deltas.delta as value,
        deltas.baseline_value,
        queries.weight_share,
        {{ rankmart.literal(settings.significant_only) }} as is_tested
    from deltas
    inner join members on deltas.query_id = members.query_id
    inner join queries on deltas.query_id = queries.query_id
    inner join (select distinct metric, dimension from rules) as wanted
        on deltas.metric = wanted.metric and members.dimension = wanted.dimension
),

{{ rankmart.resampling_input(['system_name', 'metric', 'dimension', 'segment']) }}
