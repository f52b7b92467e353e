-- depends_on: {{ ref('rankmart__history_inputs') }}
{%- set segment_keys = 'system_name, metric, dimension, segment' %}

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

segment_samples as (
    select samples.*, segments.dimension, segments.segment
    from (select * from {{ ref('int_rankmart__samples') }}) as samples
    inner join (select * from {{ ref('rankmart__query_segments') }}) as segments on samples.query_id = segments.query_id
),

segment_intervals as (
    select
        {{ segment_keys }},
        {%- for statistic, prefix in [('mean', ''), ('delta', 'delta_')] %}
        max(case when statistic = '{{ statistic }}' then ci_low end) as {{ prefix }}ci_low,
        max(case when statistic = '{{ statistic }}' then ci_high end) as {{ prefix }}ci_high{{ ',' if not loop.last }}
        {%- endfor %}
    from ({{ rankmart.t_intervals('segment_samples', 'statistic, ' ~ segment_keys) }}) as intervals
    group by {{ segment_keys }}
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
        coverage.coverage,
        system_metrics.test_method
    from system_metrics
    inner join coverage on system_metrics.system_name = coverage.system_name
    left join comparisons on system_metrics.system_name = comparisons.system_name and system_metrics.metric = comparisons.metric

    union all

    select
        means.system_name,
        means.metric,
        means.dimension,
        means.segment,
        means.mean,
        means.n_queries,
        means.delta,
        segment_intervals.ci_low,
        segment_intervals.ci_high,
        segment_intervals.delta_ci_low,
        segment_intervals.delta_ci_high,
        {{ rankmart.as_double('null') }} as p_adjusted,
        {{ rankmart.as_double('null') }} as coverage,
        {{ rankmart.as_text("'t'") }} as test_method
    from (select * from {{ ref('rankmart__segment_metrics') }}) as means
    left join segment_intervals
        on
            {%- for key in segment_keys.split(', ') %}
            {{ 'and' if not loop.first }} means.{{ key }} = segment_intervals.{{ key }}
            {%- endfor %}
)

select
    settings.invocation_id as evaluation_id,
    settings.evaluated_at,
    {%- for column in [
        'system_name', 'metric', 'dimension', 'segment', 'mean', 'n_queries', 'delta', 'ci_low', 'ci_high', 'delta_ci_low',
        'delta_ci_high', 'p_adjusted', 'coverage',
    ] %}
    figures.{{ column }},
    {%- endfor %}
    settings.suite,
    settings.as_of_date,
    figures.test_method
from figures
cross join settings
where {{ rankmart.is_not_kept_yet('rankmart__history', 'evaluation_id', 'settings.invocation_id') }}
