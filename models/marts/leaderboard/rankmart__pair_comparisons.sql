{{ config(enabled=rankmart.feature_is_on('leaderboard')) }}
{%- set keys = 'metric, system_name, other_name' %}

with scored as (
    select
        query_metrics.*,
        systems.system_order,
        queries.weight_share,
        lists.case_digest
    from (select * from {{ ref('rankmart__query_metrics') }}) as query_metrics
    inner join (select * from {{ ref('rankmart__systems') }}) as systems on query_metrics.system_name = systems.system_name
    inner join (select * from {{ ref('rankmart__queries') }}) as queries on query_metrics.query_id = queries.query_id
    left join (select * from {{ ref('rankmart__lists') }} where case_digest is not null) as lists
        on query_metrics.system_name = lists.system_name and query_metrics.query_id = lists.query_id
),

paired as (
    select
        own.metric,
        own.system_name,
        other.system_name as other_name,
        {{ rankmart.difference('own.value', 'other.value') }} as value,
        own.weight_share
    from scored as own
    inner join scored as other
        on own.metric = other.metric and own.query_id = other.query_id and own.system_order > other.system_order
    where {{ rankmart.is_same_case('own.case_digest', 'other.case_digest') }}
),

{{ rankmart.tested_deltas('paired', keys) }}

select
    system_name,
    other_name,
    metric,
    delta,
    ci_low,
    ci_high,
    p_value,
    p_adjusted,
    n_queries,
    verdict,
    equivalence
from tested_deltas
