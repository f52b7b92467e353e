with queries as (
    select * from {{ ref('rankmart__queries') }}
),

sampled as (
    select 'mean' as statistic, system_name, metric, query_id, value
    from {{ ref('rankmart__query_metrics') }}
    union all
    select 'delta' as statistic, system_name, metric, query_id, delta as value
    from {{ ref('rankmart__query_deltas') }}
)

select
    sampled.statistic,
    sampled.system_name,
    sampled.metric,
    sampled.query_id,
    sampled.value,
    queries.weight_share
from sampled
inner join queries on sampled.query_id = queries.query_id
