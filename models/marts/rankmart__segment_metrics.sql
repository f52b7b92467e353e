with query_metrics as (
    select * from {{ ref('rankmart__query_metrics') }}
),

query_deltas as (
    select * from {{ ref('rankmart__query_deltas') }}
),

queries as (
    select * from {{ ref('rankmart__queries') }}
),

segments as (
    select * from {{ ref('rankmart__query_segments') }}
)

select
    query_metrics.system_name,
    query_metrics.metric,
    segments.dimension,
    segments.segment,
    {{ rankmart.weighted_mean('query_metrics.value') }} as mean,
    count(*) as n_queries,
    {{ rankmart.weighted_mean('query_deltas.delta') }} as delta
from query_metrics
inner join queries on query_metrics.query_id = queries.query_id
inner join segments on query_metrics.query_id = segments.query_id
left join query_deltas
    on
        query_metrics.system_name = query_deltas.system_name
        and query_metrics.metric = query_deltas.metric
        and query_metrics.query_id = query_deltas.query_id
group by query_metrics.system_name, query_metrics.metric, segments.dimension, segments.segment
