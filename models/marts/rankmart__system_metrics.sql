with means as (
    select * from {{ ref('int_rankmart__statistics') }}
    where statistic = 'mean'
),

metrics as (
    select * from {{ ref('rankmart__metrics') }}
),

coverage as (
    select * from {{ ref('rankmart__coverage') }}
)

select
    coverage.system_name,
    metrics.metric,
    means.estimate as mean,
    coalesce(means.n_queries, 0) as n_queries,
    means.ci_low,
    means.ci_high,
    coverage.n_queries - coverage.n_failed_queries - coalesce(means.n_queries, 0) as n_nothing_relevant,
    coverage.n_failed_queries,
    coalesce(means.statistics_status, 'current') as statistics_status
from coverage
cross join metrics
left join means on coverage.system_name = means.system_name and metrics.metric = means.metric
