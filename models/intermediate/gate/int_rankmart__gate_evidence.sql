{{ config(enabled=rankmart.feature_is_on('gate')) }}
{%- set settings = rankmart.settings() %}
{%- set has_reference = rankmart.feature_is_on('reference') %}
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

own_evidence as (
    select * from {{ ref('rankmart__evidence') }}
),

segments as (
    select distinct dimension, segment
    from (
        select dimension, segment from own_evidence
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
        case when rules.kind = 'min' then 'mean' else 'delta' end as statistic,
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
    select system_name, metric, 'all' as dimension, 'all' as segment, mean from {{ ref('rankmart__system_metrics') }}
    union all
    select system_name, metric, dimension, segment, mean from {{ ref('rankmart__segment_metrics') }}
),

{#- How far the audit moves each figure. A segment with too few audited queries moves as the whole does. #}
corrections as (
    select
        own_evidence.*,
        corrected_value - coalesce(means.mean, own_evidence.value) as correction,
        own_evidence.value < coalesce(means.mean, 1) - 1e-12 as counts_zeros
    from own_evidence
    left join means
        on
            own_evidence.statistic = 'mean'
            {%- for key in ['system_name', 'metric', 'dimension', 'segment'] %}
            and own_evidence.{{ key }} = means.{{ key }}
            {%- endfor %}
),

corrected as (
    select
        corrections.*,
        coalesce(
            correction, max(case when dimension = 'all' then correction end) over (partition by statistic, system_name, metric)
        ) as shift
    from corrections
),

evidence as (
    {%- set columns %}
        statistic, system_name, baseline_name, metric, dimension, segment, n_intended, n_not_sampled, n_failed, n_absent, n_unlabelled,
        n_compared, failed_share, absent_share, unlabelled_share, compared_share, busy_not_sampled_share, coverage, baseline_coverage,
        value, baseline_mean, value_min, value_max
    {%- endset %}
    select {{ columns }}, shift, corrected_ci_low, corrected_ci_high, corrected_p_value, n_audited
    from corrected
    where statistic = 'mean' or {{ rankmart.literal(not settings.reference) }}
    {%- if has_reference %}
    union all
    select {{ columns }}, null as shift, null as corrected_ci_low, null as corrected_ci_high, null as corrected_p_value, null as n_audited
    from {{ ref('rankmart__reference_evidence') }}
    {%- endif %}
),

tests as (
    {{ rankmart.results_of_tests(
        ref('int_rankmart__gate_deltas'), rankmart.python_output('int_rankmart__gate_tests'), 'rule, system_name, segment', 'rule'
    ) }}
),

test_sizes as (
    select
        rule,
        system_name,
        segment,
        {{ rankmart.count_where('weight_share > 0') }} as n_paired,
        {{ rankmart.count_where('weight_share > 0 and value <> 0') }} as n_differing,
        max(effective_size) as effective_size,
        count(*) over (partition by rule) as n_tests
    from {{ ref('int_rankmart__gate_deltas') }}
    group by rule, system_name, segment
),

{#- A case has a value when one repeat does, so that alone says too little. #}
repeats as (
    {%- if rankmart.feature_is_on('evals') %}
    select
        cases.system_name,
        metrics.metric,
        count(*) as n_repeats,
        {{ rankmart.count_where("cases.status = 'failed' or (metrics.family <> 'scorer' and cases.n_results is null)") }} as n_failed,
        {{ rankmart.count_where("cases.status <> 'failed' and scores.scorer is not null and scores.value is null") }} as n_unscored
    from (select * from {{ ref('rankmart__cases') }}) as cases
    cross join metrics
    left join (select * from {{ ref('rankmart__scores') }}) as scores
        on
            cases.system_name = scores.system_name
            and cases.query_id = scores.query_id
            and cases.repeat_number = scores.repeat_number
            and metrics.metric = scores.scorer
    group by cases.system_name, metrics.metric
    {%- else %}
    {{ rankmart.literal_rows({
        'system_name': 'string', 'metric': 'string', 'n_repeats': 'bigint', 'n_failed': 'bigint', 'n_unscored': 'bigint',
    }) }}
    {%- endif %}
),

{#- A query that has dropped out is scored on neither side. Only a sample or a list of queries does that on purpose. #}
kept_cases as (
    {%- if has_reference %}
    select system_name, metric, n_shared_queries, n_reference_queries
    from {{ ref('rankmart__reference_comparisons') }}
    where
        {{ rankmart.literal(not settings.sample) }}
        and (
            system_name in (select system_name from systems where is_eval)
            or (select count(*) from {{ ref('rankmart__inputs') }} where input_kind = 'queries') = 0
        )
    {%- else %}
    {{ rankmart.literal_rows({
        'system_name': 'string', 'metric': 'string', 'n_shared_queries': 'bigint', 'n_reference_queries': 'bigint',
    }) }}
    {%- endif %}
),

joined as (
    select
        subjects.*,
        metrics.metric is not null as has_metric,
        coalesce(metrics.family = 'scorer', false) as is_scorer,
        metrics.higher_is_better or not subjects.is_drop as wants_higher,
        metrics.k,
        {%- if has_reference %}
        (select min(history_depth) from {{ ref('int_rankmart__sides') }}) as kept_depth,
        {%- else %}
        cast(null as integer) as kept_depth,
        {%- endif %}
        {%- for column in [
            'baseline_name', 'n_failed', 'n_absent', 'n_unlabelled', 'n_compared', 'failed_share', 'absent_share', 'unlabelled_share',
            'compared_share', 'coverage', 'baseline_coverage', 'value', 'value_min', 'value_max', 'shift', 'corrected_ci_low',
            'corrected_ci_high', 'n_audited',
        ] %}
        evidence.{{ column }},
        {%- endfor %}
        evidence.n_intended - evidence.n_not_sampled as n_asked,
        evidence.baseline_mean + case when evidence.shift is null then 0 else coalesce(theirs.shift, 0) end as baseline_mean,
        evidence.corrected_p_value as p_value,
        {#- The sample and the audit are those of this evaluation, whatever it is compared with. #}
        own.n_intended,
        own.n_not_sampled,
        own.busy_not_sampled_share,
        own.audit_status,
        own.counts_zeros and not subjects.is_drop as counts_zeros,
        case
            when own.corrected_value - own.shift not between own.corrected_ci_low and own.corrected_ci_high then own.shift
        end as own_shift,
        coalesce(repeats.n_repeats, 0) + coalesce(their_repeats.n_repeats, 0) as n_repeats,
        {%- for name in ['failed', 'unscored'] %}
        coalesce(repeats.n_{{ name }}, 0) + coalesce(their_repeats.n_{{ name }}, 0) as n_{{ name }}_repeats,
        greatest(
            coalesce({{ rankmart.share('repeats.n_' ~ name, 'repeats.n_repeats') }}, 0),
            coalesce({{ rankmart.share('their_repeats.n_' ~ name, 'their_repeats.n_repeats') }}, 0)
        ) as {{ name }}_repeats_share,
        {%- endfor %}
        kept_cases.n_shared_queries,
        kept_cases.n_reference_queries,
        test_sizes.n_paired,
        test_sizes.n_differing,
        test_sizes.effective_size,
        test_sizes.n_tests,
        tests.p_adjusted as plain_p_adjusted,
        tests.critical_delta,
        tests.min_detectable_delta as detectable
    from subjects
    left join metrics on subjects.metric = metrics.metric
    {%- for name, keys in [
        ('evidence', ['statistic', 'system_name', 'metric', 'dimension', 'segment']),
        ('tests', ['rule', 'system_name', 'segment']),
        ('test_sizes', ['rule', 'system_name', 'segment']),
        ('repeats', ['system_name', 'metric']),
    ] %}
    left join {{ name }}
        on
            {%- for key in keys %}
            {{ 'and' if not loop.first }} subjects.{{ key }} = {{ name }}.{{ key }}
            {%- endfor %}
    {%- endfor %}
    {%- for name, system in [('own', 'subjects.system_name'), ('theirs', 'evidence.baseline_name')] %}
    left join corrected as {{ name }}
        on
            {{ name }}.statistic = 'mean' and {{ system }} = {{ name }}.system_name and subjects.metric = {{ name }}.metric
            and subjects.dimension = {{ name }}.dimension and subjects.segment = {{ name }}.segment
    {%- endfor %}
    left join repeats as their_repeats on evidence.baseline_name = their_repeats.system_name and subjects.metric = their_repeats.metric
    left join kept_cases on subjects.system_name = kept_cases.system_name and subjects.metric = kept_cases.metric and subjects.is_drop
)

{{ rankmart.with_holm('joined', 'rule') }}
