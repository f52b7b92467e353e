{{ config(enabled=rankmart.feature_is_on('gate')) }}
{%- set settings = rankmart.settings() %}

with rules as (
    {{ rankmart.rule_rows(settings, ['min', 'max_drop', 'max_relative_drop']) }}
),

systems as (
    select *, count(*) over () as n_systems from {{ ref('rankmart__systems') }}
),

metrics as (
    select * from {{ ref('rankmart__metrics') }}
),

{#- A custom segment that matches no query must not slip through. #}
segments as (
    select distinct dimension, segment from {{ ref('rankmart__evidence') }}
    {%- for name in settings.segment %}
    union distinct
    select 'custom', {{ rankmart.literal(name) }}
    {%- endfor %}
),

{#- An eval that failed throughout may not show which metrics it has, so it is not exempt from any. #}
exempt as (
    select coverage.system_name, metrics.metric
    from (select * from {{ ref('rankmart__coverage') }}) as coverage
    cross join metrics
    left join (select * from {{ ref('rankmart__system_metrics') }}) as measured
        on coverage.system_name = measured.system_name and metrics.metric = measured.metric
    where measured.metric is null and (metrics.family = 'scorer' or coverage.n_failed_queries < coverage.n_queries)
),

{#- The baseline is under test only if a rule names it, if it is the only system, if there is a reference, or if it is an eval
    and the rule is a floor. A system is also exempt from a rule that names a metric which only other systems have. #}
systems_under_test as (
    select rules.rule, systems.system_name, exempt.metric is not null as lacks_metric
    from rules
    cross join systems
    left join exempt on systems.system_name = exempt.system_name and rules.metric = exempt.metric
    where coalesce(
        rules.only_system = systems.system_name,
        (exempt.metric is null or not rules.names_metric) and (
            not systems.is_baseline
            or systems.n_systems = 1
            or {{ rankmart.literal(settings.reference is not none) }}
            or (systems.is_eval and rules.kind = 'min')
        )
    )
)

select
    rules.*,
    rules.kind <> 'min' as is_drop,
    case when rules.kind = 'min' then 'mean' else 'delta' end as statistic,
    coalesce(systems_under_test.system_name, rules.only_system, '(none)') as system_name,
    systems_under_test.system_name is not null as has_system,
    coalesce(systems_under_test.lacks_metric, false) as lacks_metric,
    coalesce(segments.segment, '(none)') as segment,
    segments.segment is not null as has_segment,
    metrics.metric is not null as has_metric,
    coalesce(metrics.family = 'scorer', false) as is_scorer,
    metrics.higher_is_better or rules.kind = 'min' as wants_higher,
    metrics.k
from rules
left join systems_under_test on rules.rule = systems_under_test.rule
left join segments on rules.dimension = segments.dimension
left join metrics on rules.metric = metrics.metric
{%- if rankmart.feature_is_on('clicks') %}
{#- The rules on online measures have a model of their own. #}
where rules.rule not in (select rule from {{ ref('int_rankmart__online_verdicts') }})
{%- endif %}
