with means as (
    select * from {{ ref('rankmart__estimates') }}
    where scope = 'whole' and statistic = 'mean'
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
    {%- if rankmart.feature_is_on('evals') %}
    select distinct system_name, metric from {{ ref('int_rankmart__case_scores') }}
    {%- else %}
    {{ rankmart.literal_rows({'system_name': 'string', 'metric': 'string'}) }}
    {%- endif %}
)

select
    coverage.system_name,
    metrics.metric,
    means.value as mean,
    coalesce(means.n_queries, 0) as n_queries,
    means.ci_low,
    means.ci_high,
    case
        when scorers.metric is not null then 0
        else
            coverage.n_queries - coverage.n_failed_queries - coalesce(means.n_queries, 0)
            {{- ' - coverage.n_absent_queries' if rankmart.settings().shared_queries }}
    end as n_nothing_relevant,
    coverage.n_failed_queries,
    coalesce(means.test_method, '{{ rankmart.settings().test }}') as test_method,
    coalesce(means.basis, 'labels') as basis,
    means.raw_value as raw_mean,
    {{ rankmart.evaluation_columns() }}
from coverage
inner join systems on coverage.system_name = systems.system_name
cross join metrics
left join scorers on coverage.system_name = scorers.system_name and metrics.metric = scorers.metric
left join means on coverage.system_name = means.system_name and metrics.metric = means.metric
where case when metrics.family = 'scorer' then scorers.metric is not null else systems.is_ranking end
