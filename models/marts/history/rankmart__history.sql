-- depends_on: {{ ref('rankmart__history_inputs') }}

with system_metrics as (
    select * from {{ ref('rankmart__system_metrics') }}
),

comparisons as (
    select * from {{ ref('rankmart__comparisons') }}
),

coverage as (
    select * from {{ ref('rankmart__coverage') }}
),

settings as (
    select * from {{ ref('rankmart__settings') }}
),

figures as (
    select
        system_metrics.system_name,
        system_metrics.metric,
        {{ rankmart.as_text("'all'") }} as dimension,
        {{ rankmart.as_text("'all'") }} as segment,
        system_metrics.mean,
        system_metrics.n_queries,
        comparisons.delta,
        system_metrics.ci_low,
        system_metrics.ci_high,
        comparisons.ci_low as delta_ci_low,
        comparisons.ci_high as delta_ci_high,
        comparisons.p_adjusted,
        coverage.coverage
    from system_metrics
    inner join coverage on system_metrics.system_name = coverage.system_name
    left join comparisons on system_metrics.system_name = comparisons.system_name and system_metrics.metric = comparisons.metric

    union all

    select
        system_name,
        metric,
        dimension,
        segment,
        mean,
        n_queries,
        delta,
        {%- for column in ['ci_low', 'ci_high', 'delta_ci_low', 'delta_ci_high', 'p_adjusted', 'coverage'] %}
        {{ rankmart.as_double('null') }} as {{ column }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ ref('rankmart__segment_metrics') }}
)

select
    settings.invocation_id as evaluation_id,
    settings.evaluated_at,
    figures.*
from figures
cross join settings
where {{ rankmart.is_not_kept_yet('rankmart__history', 'evaluation_id', 'settings.invocation_id') }}
