{{ config(enabled=rankmart.feature_is_on('fusion')) }}
{%- set settings = rankmart.settings() %}
{%- set metric = rankmart.primary_metric(rankmart.parse_metrics(settings.metric)) %}
{%- set metrics = rankmart.parse_metrics([metric.get('metric', 'ndcg'), 'judged@' ~ (metric.get('k') or rankmart.pool_depth(settings))]) %}

{#- Each variant is scored as a system would be, under its number. #}
with searched as (
    select * from {{ ref('int_rankmart__fusion_variants') }}
    where is_search
),

lists as (
    select searched.variant_number as system_name, fused.query_id, fused.n_results
    from searched
    inner join (select * from {{ ref('rankmart__lists') }}) as fused on searched.system_name = fused.system_name
    where fused.n_results is not null
),

results as (
    select variant_number as system_name, query_id, doc_id, rank from {{ ref('int_rankmart__variant_results') }}
),

labels as (
    select * from {{ ref('rankmart__labels') }}
    where query_id in (select query_id from lists)
),

scale as (
    select threshold, max_grade from {{ ref('rankmart__settings') }}
),

{{ rankmart.score_lists(metrics, settings.gain, settings.depth, settings.nothing_relevant) }}
