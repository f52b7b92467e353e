{{ config(enabled=rankmart.feature_is_on('reference')) }}

with lists as (
    select distinct fingerprint as system_name, query_id, n_results from {{ ref('int_rankmart__compared_lists') }}
    where n_results > 0
),

results as (
    select fingerprint as system_name, query_id, doc_id, rank from {{ ref('int_rankmart__compared_results') }}
    where repeat_number = 1
),

labels as (
    select * from {{ ref('int_rankmart__compared_labels') }}
    where label_set = 'pool'
),

scale as (
    select max(threshold) as threshold from {{ ref('int_rankmart__compared_inputs') }}
    where side = 'after'
),

{{ rankmart.label_weights() }}
