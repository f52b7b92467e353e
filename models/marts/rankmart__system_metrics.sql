with means as (
    select * from {{ ref('int_rankmart__statistics') }}
    where statistic = 'mean'
),

metrics as (
    select * from {{ ref('rankmart__metrics') }}
),

coverage as (
    select * from {{ ref('rankmart__coverage') }}
),

systems as (
    select * from {{ ref('rankmart__systems') }}
),

scorers as (
    select distinct system_name, metric from {{ ref('int_rankmart__case_scores') }}
)

select
    coverage.system_name,
    metrics.metric,
    means.estimate as mean,
    coalesce(means.n_queries, 0) as n_queries,
    means.ci_low,
    means.ci_high,
    case
        when scorers.metric is null then coverage.n_queries - coverage.n_failed_queries - coalesce(means.n_queries, 0) else 0
    end as n_nothing_relevant,
    coverage.n_failed_queries,
    coalesce(means.statistics_status, 'current') as statistics_status
from coverage
inner join systems on coverage.system_name = systems.system_name
cross join metrics
left join scorers on coverage.system_name = scorers.system_name and metrics.metric = scorers.metric
left join means on coverage.system_name = means.system_name and metrics.metric = means.metric
where case when metrics.family = 'scorer' then scorers.metric is not null else systems.is_ranking end
