with estimates as (
    select * from {{ ref('rankmart__estimates') }}
    where dimension <> 'all'
)

select
    means.system_name,
    means.metric,
    means.dimension,
    means.segment,
    means.value as mean,
    means.n_queries,
    deltas.value as delta,
    means.raw_value as raw_mean,
    deltas.raw_value as raw_delta,
    {{ rankmart.evaluation_columns() }}
from estimates as means
left join estimates as deltas
    on
        deltas.statistic = 'delta' and means.system_name = deltas.system_name and means.metric = deltas.metric
        and means.dimension = deltas.dimension and means.segment = deltas.segment
where means.statistic = 'mean'
