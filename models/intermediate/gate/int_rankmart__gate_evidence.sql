{{ config(enabled=rankmart.feature_is_on('gate')) }}
{%- set settings = rankmart.settings() %}
{%- set has_reference = rankmart.feature_is_on('reference') %}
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
        select dimension, segment from ({{ rankmart.gated_segments() }}) as members
        union all
        {#- One that matches no query must not slip through. #}
        {{ rankmart.literal_rows({'dimension': 'string', 'segment': 'string'}, custom_segments) }}
    ) as named
),

metrics as (
    select * from {{ ref('rankmart__metrics') }}
),

{#- An eval that failed throughout may not show which metrics it has, and must not slip through. #}
exempt as (
    select coverage.system_name, metrics.metric
    from (select * from {{ ref('rankmart__coverage') }}) as coverage
    cross join metrics
    left join (select * from {{ ref('rankmart__system_metrics') }}) as measured
        on coverage.system_name = measured.system_name and metrics.metric = measured.metric
    where measured.metric is null and (metrics.family = 'scorer' or coverage.n_failed_queries < coverage.n_queries)
),

{#- The baseline is not under test, unless it is named, stands alone, meets a reference, or is an
    eval that meets a floor. Nor is a system on a metric that is only another's, if the rule names it. #}
systems_under_test as (
    select rules.rule, systems.system_name, exempt.metric is not null as lacks_metric
    from rules
    cross join (select *, count(*) over () as n_systems from systems) as systems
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
        coalesce(systems_under_test.system_name, rules.only_system, '(none)') as system_name,
        systems_under_test.system_name is not null as has_system,
        coalesce(systems_under_test.lacks_metric, false) as lacks_metric,
        coalesce(segments.segment, '(none)') as segment,
        segments.segment is not null as has_segment
    from rules
    left join systems_under_test on rules.rule = systems_under_test.rule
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
        {{ rankmart.weighted_mean('value') }} as delta,
        {{ rankmart.weighted_mean('baseline_value') }} as baseline_mean,
        {{ rankmart.count_where('weight_share > 0') }} as n_queries,
        count(*) over (partition by metric, dimension) as n_tests
    from {{ ref('int_rankmart__gate_deltas') }}
    group by system_name, metric, dimension, segment
),

tests as (
    {{ rankmart.current_rows(ref('int_rankmart__gate_tests'), [ref('int_rankmart__gate_deltas')]) }}
),

coverage as (
    select * from {{ ref('int_rankmart__gate_coverage') }}
),

{#- A case has a value when one repeat does, so that alone says too little. #}
repeats as (
    {%- if rankmart.feature_is_on('evals') %}
    select system_name, scorer as metric, {{ rankmart.share('count(value)', 'count(*)') }} as known_share
    from {{ ref('rankmart__scores') }}
    group by system_name, scorer
    union all
    select cases.system_name, metrics.metric, {{ rankmart.share('count(cases.n_results)', 'count(*)') }} as known_share
    from (select * from {{ ref('rankmart__cases') }}) as cases
    inner join metrics on metrics.family <> 'scorer'
    group by cases.system_name, metrics.metric
    {%- else %}
    {{ rankmart.literal_rows({'system_name': 'string', 'metric': 'string', 'known_share': 'double'}) }}
    {%- endif %}
),

{#- A query that has dropped out is scored on neither side. Only a sample or a list of queries does that on purpose. #}
kept_cases as (
    {%- if has_reference %}
    select system_name, metric, {{ rankmart.share('n_shared_queries', 'n_reference_queries') }} as kept_share
    from {{ ref('rankmart__reference_comparisons') }}
    where
        {{ rankmart.literal(not settings.sample) }}
        and (
            system_name in (select system_name from systems where is_eval)
            or (select count(*) from {{ ref('rankmart__inputs') }} where input_kind = 'queries') = 0
        )
    {%- else %}
    {{ rankmart.literal_rows({'system_name': 'string', 'metric': 'string', 'kept_share': 'double'}) }}
    {%- endif %}
)

select
    subjects.*,
    metrics.metric is not null as has_metric,
    coalesce(metrics.family = 'scorer', false) as is_scorer,
    metrics.k,
    {{ '(select min(history_depth) from ' ~ ref('int_rankmart__sides') ~ ')' if has_reference else 'cast(null as integer)' }} as kept_depth,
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
    tests.p_adjusted,
    tests.min_detectable_delta as detectable,
    subjects.limit_value * case when subjects.kind = 'max_relative_drop' then abs(deltas.baseline_mean) else 1 end as allowed
from subjects
left join metrics on subjects.metric = metrics.metric
{%- for name, keys in [
    ('coverage', ['is_drop', 'system_name', 'dimension', 'segment']),
    ('means', ['metric', 'system_name', 'dimension', 'segment']),
    ('deltas', ['metric', 'system_name', 'dimension', 'segment']),
    ('tests', ['metric', 'system_name', 'dimension', 'segment']),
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
