{{ config(enabled=rankmart.feature_is_on('audit')) }}
{%- set settings = rankmart.settings() %}
{%- set metrics = rankmart.parse_metrics(settings.metric) %}

with audit_queries as (
    select * from {{ ref('rankmart__audit_queries') }}
),

lists as (
    select * from {{ ref('rankmart__lists') }}
    where n_results is not null and query_id in (select query_id from audit_queries where status = 'complete')
),

results as (
    {{ rankmart.all_results() }}
),

labels as (
    select query_id, doc_id, exact_grade from {{ ref('int_rankmart__audit_labels') }}
    union all
    {#- For the audited queries that had nothing to grade. #}
    select query_id, doc_id, exact_grade from {{ ref('int_rankmart__gold') }}
    where
        query_id in (select query_id from audit_queries where status = 'complete')
        and query_id not in (select query_id from {{ ref('int_rankmart__audit_labels') }})
),

scale as (
    select threshold, max_grade from {{ ref('rankmart__settings') }}
),

{{ rankmart.score_lists(metrics, settings.gain, settings.depth, settings.nothing_relevant) }}
