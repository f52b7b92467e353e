{{ config(enabled=rankmart.feature_is_on('diagnosis')) }}
{%- set metric = rankmart.diagnosed_metric() %}

with lists as (
    select * from {{ ref('rankmart__lists') }}
    where n_results is not null or is_failed
),

query_metrics as (
    select * from {{ ref('rankmart__query_metrics') }}
    where metric = {{ rankmart.literal(metric.metric) }}
),

best_values as (
    select * from {{ ref('int_rankmart__best_values') }}
),

with_good_documents as (
    select distinct query_id from {{ ref('rankmart__labels') }}
    where exact_grade >= {{ metric.own_threshold or '(select threshold from ' ~ ref('rankmart__settings') ~ ')' }}
),

measured as (
    select
        lists.system_name,
        lists.query_id,
        lists.n_results,
        lists.is_failed,
        with_good_documents.query_id is not null as has_good_document,
        query_metrics.value,
        {#- An eval's value is the mean of its repeats, so it can pass the best order of its first repeat. #}
        case when reordered.value > query_metrics.value + 1e-12 then reordered.value else query_metrics.value end as reordered_value,
        coalesce(ideal.value, 0) as ideal_value
    from lists
    left join query_metrics on lists.system_name = query_metrics.system_name and lists.query_id = query_metrics.query_id
    left join best_values as reordered on lists.system_name = reordered.system_name and lists.query_id = reordered.query_id
    left join best_values as ideal on ideal.system_name = '' and lists.query_id = ideal.query_id
    left join with_good_documents on lists.query_id = with_good_documents.query_id
),

losses as (
    select
        measured.*,
        reordered_value - value as ranking_loss,
        {{ rankmart.difference('ideal_value', 'reordered_value') }} as retrieval_loss
    from measured
)

select
    system_name,
    query_id,
    n_results,
    value,
    ranking_loss,
    retrieval_loss,
    case
        when is_failed then 'failed'
        when n_results = 0 then 'no results'
        when not has_good_document then 'nothing good known'
        when retrieval_loss > ranking_loss + 1e-12 then 'not returned'
        when ranking_loss > 0 then 'ranked too low'
    end as cause
from losses
