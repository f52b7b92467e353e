{{ config(enabled=rankmart.feature_is_on('gate')) }}
{%- set settings, number = rankmart.settings(), rankmart.as_double %}
{%- set min_coverage, alpha = number(settings.min_coverage), number(settings.alpha) %}
{%- set is_dated = rankmart.as_of() %}
{%- set expects_reference = settings.reference or (is_dated and rankmart.feature_is_switched_on('reference')) %}

{#- A loss is a figure turned so that more is worse: a drop, or minus a mean. #}
with losses as (
    select
        *,
        {{ rankmart.evidence_conditions() }},
        limit_value * case kind when 'min' then -1 when 'max_drop' then 1 else abs(baseline_mean) end as allowed,
        case when wants_higher then 0 - figure else figure end as loss,
        case when wants_higher then 0 - raw_value else raw_value end as raw_loss,
        case when wants_higher then 0 - least(value_min, figure) else greatest(value_max, figure) end as worst_loss,
        case when wants_higher then 0 - greatest(value_max, figure) else least(value_min, figure) end as best_loss,
        case when wants_higher then 0 - corrected_ci_low else corrected_ci_high end as audited_worst_loss,
        case when wants_higher then 0 - corrected_ci_high else corrected_ci_low end as audited_best_loss,
        {#- How much larger or smaller the loss could be if people had graded every result. #}
        coalesce(case when wants_higher then estimate - human_low else human_high - estimate end, 0) as could_worsen,
        coalesce(case when wants_higher then human_high - estimate else estimate - human_low end, 0) as could_improve,
        {#- What the baseline would gain if its extra gaps were as good as its labelled results. #}
        case
            when is_drop and wants_higher and not is_scorer and basis = 'labels' and {{ min_coverage }} > 0 and coverage > baseline_coverage
                then coalesce((coverage - baseline_coverage) * baseline_mean / nullif(baseline_coverage, 0), 0)
            else 0
        end as hidden_loss,
        basis = 'labels' and {{ rankmart.literal(settings.trust_judges) }} as trusts_judges,
        is_drop and {{ rankmart.literal(settings.significant_only) }} as is_tested,
        p_adjusted <= {{ alpha }} and not {{ rankmart.cannot_reach_alpha('n_differing') }} as is_significant,
        not {{ rankmart.cannot_reach_alpha('effective_size', 'n_tests') }} as has_power
    from {{ ref('int_rankmart__gate_evidence') }}
),

limits as (
    select
        *,
        loss <= allowed + 1e-12 as keeps_limit,
        loss > allowed + 1e-12 and (not is_tested or is_significant) as is_broken,
        greatest(allowed, loss, coalesce(case when is_tested and has_power then critical_delta end, allowed)) + 1e-12 as tolerated,
        case basis when 'audit' then 'audit_too_weak' else 'judges_could_decide' end as label_doubt,
        not is_scorer and not coalesce(audited_worst_loss <= allowed or audited_best_loss > allowed, false) as needs_labels
    from losses
)

{#- The first line that applies is the finding. Where a figure is unknown, a line about it applies. #}
select
    *,
    case
        when not coalesce(has_system, false) and only_system is null and has_metric then 'only_baseline_has_metric'
        when not coalesce(has_system, false) then 'no_system'
        when not coalesce(has_metric, false) then 'no_metric'
        when coalesce(lacks_metric, true) then 'system_lacks_metric'
        when not coalesce(has_segment, false) then 'no_dimension'
        when coalesce(n_intended, 0) = 0 then 'empty_segment'
        when coalesce(n_not_sampled = n_intended, true) then 'not_sampled'
        when coalesce(n_asked, 0) = 0 then '{{ "no_reference" if expects_reference else "nothing_to_compare" }}'
        when kept_depth < k and kept_depth < {{ settings.depth or 'k' }} then 'kept_too_shallow'
        when not coalesce(has_the_traffic, false) then 'traffic_not_sampled'
        when not coalesce(has_enough_answers, false) then 'many_failed'
        when coalesce(1 - failed_repeats_share, 0) < {{ number(settings.min_answered) }} - 1e-12 then 'repeats_failed'
        when n_shared_queries < {{ number(settings.min_present) }} * n_reference_queries - 1e-9 then 'reference_not_rerun'
        when is_scorer and coalesce(compared_share < {{ min_coverage }} * (compared_share + unlabelled_share) - 1e-12, true)
            then 'few_scores'
        when coalesce(1 - unscored_repeats_share, 0) < {{ min_coverage }} - 1e-12 then 'repeats_unscored'
        when obstacle is not null then obstacle
        when needs_labels and coverage < {{ min_coverage }} and baseline_coverage < {{ min_coverage }} then 'few_labels/both'
        when needs_labels and coverage < {{ min_coverage }} then 'few_labels'
        when needs_labels and baseline_coverage < {{ min_coverage }} then 'few_labels/baseline'
        when keeps_limit is null then 'no_value'
        when is_drop and not is_scorer and baseline_coverage is null then 'baseline_has_no_results'
        when is_tested and not coalesce(is_broken or not {{ rankmart.cannot_reach_alpha('n_weighted', 'n_tests') }}, false)
            then 'too_few_queries'
        when is_tested and not keeps_limit and p_adjusted is null then 'no_p_value'
        when loss - doubt <= allowed + 1e-12 and loss + doubt > allowed + 1e-12 then 'ungraded_could_decide'

        when is_broken and best_loss <= allowed + 1e-12 then 'missing_could_decide'
        when is_broken and not trusts_judges and best_loss - could_improve <= allowed + 1e-12 then label_doubt
        when is_broken and best_loss is not null then 'broken'

        when not coalesce(has_enough_present, false) then 'many_absent'
        when not coalesce(keeps_limit or has_power, false) then 'no_power'
        when coalesce(worst_loss > tolerated, true) then 'missing_could_decide'
        when not trusts_judges and worst_loss + could_worsen > tolerated then label_doubt
        when is_tested and basis = 'audit' and raw_loss > allowed + 1e-12 and coalesce(audited_worst_loss > allowed + 1e-12, true)
            then 'audit_too_weak'
        when worst_loss + hidden_loss + case when trusts_judges then 0 else could_worsen end > tolerated then 'uneven_labels'
        when keeps_limit then 'holds'
        when is_tested and coalesce(p_one_sided <= {{ alpha }}, true) then 'likely_drop'
        when is_tested and not is_significant then 'not_significant'
        else 'no_value'
    end as code
from limits
