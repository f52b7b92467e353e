{{ config(enabled=rankmart.feature_is_on('gate')) }}
{%- set settings, has_reference = rankmart.settings(), rankmart.feature_is_on('reference') %}

with own_evidence as (
    select * from {{ ref('rankmart__evidence') }}
),

evidence as (
    select * from own_evidence
    where statistic = 'mean' or {{ rankmart.literal(not settings.reference) }}
    {%- if has_reference %}
    union all
    select * from {{ ref('rankmart__reference_evidence') }}
    {%- endif %}
),

repeats as (
    {%- if rankmart.feature_is_on('evals') %}
    select * from {{ ref('int_rankmart__repeat_counts') }}
    {%- else %}
    {{ rankmart.literal_rows({
        'system_name': 'string', 'metric': 'string', 'n_repeats': 'bigint', 'n_failed': 'bigint', 'n_unscored': 'bigint',
    }) }}
    {%- endif %}
),

{#- A query that has dropped out is scored on neither side. Only a sample, a list of queries or a log does that on purpose. #}
reference as (
    {%- if has_reference %}
    select
        system_name, metric, depth as kept_depth, n_reference_queries,
        case
            when {{ rankmart.literal(settings.sample is not none) }} then null
            when system_name in (select system_name from {{ ref('rankmart__systems') }} where is_eval) then n_shared_queries
            when (select count(*) from {{ ref('rankmart__inputs') }} where input_kind in ('queries', 'clicks')) = 0
                then n_shared_queries
        end as n_shared_queries
    from {{ ref('rankmart__reference_comparisons') }}
    {%- else %}
    {{ rankmart.literal_rows({
        'system_name': 'string', 'metric': 'string', 'kept_depth': 'integer', 'n_reference_queries': 'bigint', 'n_shared_queries': 'bigint',
    }) }}
    {%- endif %}
)

select
    subjects.*,
    evidence.baseline_name, evidence.value as figure, evidence.raw_value, evidence.value_min, evidence.value_max, evidence.baseline_mean,
    evidence.n_compared, evidence.n_failed, evidence.n_absent, evidence.n_unlabelled,
    evidence.n_intended - evidence.n_not_sampled as n_asked,
    evidence.compared_share, evidence.failed_share, evidence.absent_share, evidence.unlabelled_share,
    evidence.coverage, evidence.baseline_coverage, evidence.corrected_ci_low, evidence.corrected_ci_high, evidence.n_audited,
    {#- The sample is that of this evaluation, whatever it is compared with. #}
    own.n_intended, own.n_not_sampled, own.busy_not_sampled_share,
    coalesce(not subjects.is_drop and own.value < coalesce(estimates.estimate, 1) - 1e-12, false) as counts_zeros,
    estimates.basis, estimates.obstacle, estimates.doubt, estimates.p_adjusted, estimates.p_one_sided, estimates.n_tests,
    estimates.n_weighted, estimates.n_differing, estimates.effective_size, estimates.critical_delta, estimates.min_detectable_delta,
    estimates.estimate, estimates.human_low, estimates.human_high,
    reference.kept_depth, reference.n_shared_queries, reference.n_reference_queries,
    coalesce(repeats.n_repeats, 0) + coalesce(their_repeats.n_repeats, 0) as n_repeats,
    coalesce(repeats.n_failed, 0) + coalesce(their_repeats.n_failed, 0) as n_failed_repeats,
    coalesce(repeats.n_unscored, 0) + coalesce(their_repeats.n_unscored, 0) as n_unscored_repeats,
    greatest(
        coalesce({{ rankmart.share('repeats.n_failed', 'repeats.n_repeats') }}, 0),
        coalesce({{ rankmart.share('their_repeats.n_failed', 'their_repeats.n_repeats') }}, 0)
    ) as failed_repeats_share,
    greatest(
        coalesce({{ rankmart.share('repeats.n_unscored', 'repeats.n_repeats') }}, 0),
        coalesce({{ rankmart.share('their_repeats.n_unscored', 'their_repeats.n_repeats') }}, 0)
    ) as unscored_repeats_share
from (select * from {{ ref('int_rankmart__gate_subjects') }}) as subjects
left join evidence
    on
        subjects.statistic = evidence.statistic and subjects.system_name = evidence.system_name and subjects.metric = evidence.metric
        and subjects.dimension = evidence.dimension and subjects.segment = evidence.segment
left join own_evidence as own
    on
        own.statistic = 'mean' and subjects.system_name = own.system_name and subjects.metric = own.metric
        and subjects.dimension = own.dimension and subjects.segment = own.segment
left join (select * from {{ ref('int_rankmart__gate_estimates') }}) as estimates
    on subjects.rule = estimates.rule and subjects.system_name = estimates.system_name and subjects.segment = estimates.segment
left join reference on subjects.is_drop and subjects.system_name = reference.system_name and subjects.metric = reference.metric
left join repeats on subjects.system_name = repeats.system_name and subjects.metric = repeats.metric
left join repeats as their_repeats on evidence.baseline_name = their_repeats.system_name and subjects.metric = their_repeats.metric
