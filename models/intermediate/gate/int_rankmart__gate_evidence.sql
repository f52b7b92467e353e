{%- set settings = rankmart.settings() %}
{%- set against_reference = ref('rankmart__reference_comparisons') %}
{%- set against_baseline = ref('int_rankmart__statistics') %}
{%- set n_queries = 'case when subjects.is_drop then deltas.n_queries else means.n_queries end' %}
{%- set custom_segments = [] %}
{%- for name in settings.segment %}
    {%- do custom_segments.append({'dimension': 'custom', 'segment': name}) %}
{%- endfor %}

with rules as (
    {{ rankmart.rule_rows(settings, ['min', 'max_drop', 'max_relative_drop']) }}
),

systems as (
    select * from {{ ref('rankmart__systems') }}
),

segments as (
    select distinct dimension, segment
    from (
        select dimension, segment from {{ ref('int_rankmart__gate_members') }}
        union all
        {#- One that matches no query must not slip through. #}
        {{ rankmart.literal_rows({'dimension': 'string', 'segment': 'string'}, custom_segments) }}
    ) as named
),

metrics as (
    select * from {{ ref('rankmart__metrics') }}
),

{#- An eval that failed throughout may not show which metrics it has, and must not slip through. #}
spared as (
    select coverage.system_name, metrics.metric
    from (select * from {{ ref('rankmart__coverage') }}) as coverage
    cross join metrics
    left join (select * from {{ ref('rankmart__system_metrics') }}) as measured
        on coverage.system_name = measured.system_name and metrics.metric = measured.metric
    where measured.metric is null and (metrics.family = 'scorer' or coverage.n_failed_queries < coverage.n_queries)
),

{#- The baseline is not on trial, unless it is named, stands alone, meets a reference, or is an
    eval that meets a floor. Nor is a system on a metric that is only another's, if the rule names it. #}
on_trial as (
    select rules.rule, systems.system_name, spared.metric is not null as lacks_metric
    from rules
    cross join (select *, count(*) over () as n_systems from systems) as systems
    left join spared on systems.system_name = spared.system_name and rules.metric = spared.metric
    where coalesce(
        rules.only_system = systems.system_name,
        (spared.metric is null or not rules.names_metric) and (
            not systems.is_baseline
            or systems.n_systems = 1
            or {{ rankmart.literal(settings.reference is not none) }}
            or (systems.is_eval and rules.kind = 'min')
        )
    )
),

subjects as (
    select
        rules.rule,
        rules.rule_order,
        rules.kind,
        rules.metric,
        rules.limit_value,
        rules.only_system,
        rules.dimension,
        rules.kind <> 'min' as is_drop,
        coalesce(on_trial.system_name, rules.only_system, '(none)') as system_name,
        on_trial.system_name is not null as has_system,
        coalesce(on_trial.lacks_metric, false) as lacks_metric,
        coalesce(segments.segment, '(none)') as segment,
        segments.segment is not null as has_segment
    from rules
    left join on_trial on rules.rule = on_trial.rule
    left join segments on rules.dimension = segments.dimension
),

means as (
    select system_name, metric, 'all' as dimension, 'all' as segment, mean, n_queries from {{ ref('rankmart__system_metrics') }}
    union all
    select system_name, metric, dimension, segment, mean, n_queries from {{ ref('rankmart__segment_metrics') }}
),

deltas as (
    select
        system_name,
        metric,
        dimension,
        segment,
        {{ rankmart.weighted_mean('delta') }} as delta,
        {{ rankmart.weighted_mean('baseline_value') }} as baseline_mean,
        {{ rankmart.count_where('weight_share > 0') }} as n_queries,
        count(*) over (partition by metric, dimension) as n_tests
    from {{ ref('int_rankmart__gate_values') }}
    group by system_name, metric, dimension, segment
),

own_tests as (
    {{ rankmart.current_rows(ref('int_rankmart__gate_tests'), ref('int_rankmart__gate_fingerprint')) }}
),

evaluation_tests as (
    {%- if settings.reference %}
    select * from {{ against_reference }}
    {%- else %}
    select * from {{ against_baseline }}
    where statistic = 'delta'
    {%- endif %}
),

coverage as (
    select * from {{ ref('int_rankmart__gate_coverage') }}
),

{#- A case has a value when one repeat does, so that alone says too little. #}
repeats as (
    select system_name, scorer as metric, {{ rankmart.share('count(value)', 'count(*)') }} as known_share
    from {{ ref('rankmart__scores') }}
    group by system_name, scorer
    union all
    select cases.system_name, metrics.metric, {{ rankmart.share('count(cases.n_results)', 'count(*)') }} as known_share
    from (select * from {{ ref('rankmart__cases') }}) as cases
    inner join metrics on metrics.family <> 'scorer'
    group by cases.system_name, metrics.metric
),

{#- A query that has dropped out is scored on neither side. Only a sample or a list of queries does that on purpose. #}
kept_cases as (
    select system_name, metric, {{ rankmart.share('n_shared_queries', 'n_reference_queries') }} as kept_share
    from {{ against_reference }}
    where
        {{ rankmart.literal(not settings.sample) }}
        and (
            system_name in (select system_name from systems where is_eval)
            or (select count(*) from {{ ref('stg_rankmart__queries') }} where rankmart_is_listed) = 0
        )
)

select
    subjects.*,
    metrics.metric is not null as has_metric,
    coalesce(metrics.family = 'scorer', false) as is_scorer,
    metrics.k,
    (select min(history_depth) from {{ ref('int_rankmart__sides') }}) as kept_depth,
    coverage.baseline_name,
    case
        when metrics.family = 'scorer'
            then {{ rankmart.share('coalesce(' ~ n_queries ~ ', 0)', 'coverage.n_asked') }}
        else coverage.known_share
    end as known_share,
    case when metrics.family = 'scorer' then 0 else coverage.unanswered_share end as unanswered_share,
    least(coalesce(repeats.known_share, 1), coalesce(their_repeats.known_share, 1)) as repeats_share,
    kept_cases.kept_share,
    coverage.coverage,
    coverage.baseline_coverage,
    means.mean,
    case when metrics.higher_is_better then 0 - deltas.delta else deltas.delta end as drop_size,
    deltas.baseline_mean,
    {{ n_queries }} as n_queries,
    deltas.n_tests,
    coalesce(own_tests.p_adjusted, evaluation_tests.p_adjusted) as p_adjusted,
    case when own_tests.p_adjusted is null then evaluation_tests.min_detectable_delta else own_tests.min_detectable_delta end as detectable
from subjects
left join metrics on subjects.metric = metrics.metric
{%- for name, keys in [
    ('coverage', ['is_drop', 'system_name', 'dimension', 'segment']),
    ('means', ['metric', 'system_name', 'dimension', 'segment']),
    ('deltas', ['metric', 'system_name', 'dimension', 'segment']),
] %}
left join {{ name }}
    on
        {%- for key in keys %}
        {{ 'and' if not loop.first }} subjects.{{ key }} = {{ name }}.{{ key }}
        {%- endfor %}
{%- endfor %}
left join repeats on subjects.system_name = repeats.system_name and subjects.metric = repeats.metric
left join repeats as their_repeats on coverage.baseline_name = their_repeats.system_name and subjects.metric = their_repeats.metric
left join kept_cases on subjects.system_name = kept_cases.system_name and subjects.metric = kept_cases.metric and subjects.is_drop
left join own_tests
    on
        {{ rankmart.joined(['subjects.system_name', 'subjects.segment']) }} = own_tests.system_name
        and {{ rankmart.joined(['subjects.metric', 'subjects.dimension']) }} = own_tests.metric
left join evaluation_tests
    on subjects.system_name = evaluation_tests.system_name and subjects.metric = evaluation_tests.metric and subjects.dimension = 'all'
