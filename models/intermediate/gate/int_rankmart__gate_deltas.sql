{{ config(enabled=rankmart.feature_is_on('gate')) }}
{%- set settings = rankmart.settings() %}
{%- set against_baseline = ref('rankmart__query_deltas') %}
{%- set against_reference = ref('rankmart__reference_deltas') if rankmart.feature_is_on('reference') else none %}

with rules as (
    {{ rankmart.rule_rows(settings, ['max_drop', 'max_relative_drop']) }}
),

deltas as (
    select * from {{ against_reference if settings.reference and against_reference else against_baseline }}
),

members as (
    {{ rankmart.scored_segments() }}
),

queries as (
    select * from {{ ref('rankmart__queries') }}
),

samples as (
    select rules.rule, deltas.system_name, members.segment, deltas.query_id, deltas.delta as value, queries.weight_share
    from rules
    inner join deltas on rules.metric = deltas.metric and coalesce(rules.only_system, deltas.system_name) = deltas.system_name
    inner join members on deltas.query_id = members.query_id and rules.dimension = members.dimension
    inner join queries on deltas.query_id = queries.query_id
    where {{ rankmart.literal(settings.significant_only) }}
),

{{ rankmart.resampling_input(['rule', 'system_name', 'segment']) }}
