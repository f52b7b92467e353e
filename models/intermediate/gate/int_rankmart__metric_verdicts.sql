{{ config(enabled=rankmart.feature_is_on('gate')) }}
{%- set settings = rankmart.settings() %}
{%- set text, percent, decimal, option = rankmart.as_text, rankmart.percent_text, rankmart.decimal_text, rankmart.option %}
{%- set label_floor = rankmart.as_double(settings.min_coverage) %}
{%- set alpha = rankmart.as_double(settings.alpha) %}

{#- A loss is a figure turned so that more is worse: a drop, or minus a mean. #}
with losses as (
    select
        *,
        {{ rankmart.evidence_conditions() }},
        limit_value * case kind when 'min' then -1 when 'max_drop' then 1 else abs(baseline_mean) end as allowed,
        {%- for name, higher, lower in [
            ('loss', 'value + coalesce(shift, 0)', 'value + coalesce(shift, 0)'),
            ('plain_loss', 'value', 'value'),
            ('worst_loss', 'least(value_min, value) + coalesce(shift, 0)', 'greatest(value_max, value) + coalesce(shift, 0)'),
            ('best_loss', 'greatest(value_max, value) + coalesce(shift, 0)', 'least(value_min, value) + coalesce(shift, 0)'),
            ('audited_worst_loss', 'corrected_ci_low', 'corrected_ci_high'),
            ('audited_best_loss', 'corrected_ci_high', 'corrected_ci_low'),
        ] %}
        case when wants_higher then 0 - ({{ higher }}) else {{ lower }} end as {{ name }},
        {%- endfor %}
        case when shift is null then plain_p_adjusted else p_adjusted end as p,
        is_drop and {{ rankmart.literal(settings.significant_only) }} as is_tested,
        not {{ rankmart.cannot_reach_alpha('effective_size', 'n_tests', settings.alpha) }} as has_power
    from {{ ref('int_rankmart__gate_evidence') }}
),

{#- The first condition that is not shown to hold. A NULL shows nothing. #}
checked as (
    select
        *,
        loss > allowed + 1e-12 and (not is_tested or p <= {{ alpha }}) as is_broken,
        case
            {%- for name, condition in {
                'only_baseline_has_metric': 'has_system or only_system is not null or not has_metric',
                'no_system': 'has_system',
                'no_metric': 'has_metric',
                'system_lacks_metric': 'not lacks_metric',
                'no_dimension': 'has_segment',
                'empty_segment': 'n_intended > 0',
                'not_sampled': 'n_not_sampled < n_intended',
                'nothing_to_compare': 'n_asked > 0',
                'kept_too_shallow': 'not is_drop or coalesce(kept_depth >= k or kept_depth >= ' ~ (settings.depth or 'k') ~ ', true)',
                'traffic_not_sampled': 'has_the_traffic',
                'many_failed': 'has_enough_answers',
                'repeats_failed': '1 - failed_repeats_share >= ' ~ rankmart.as_double(settings.min_answered) ~ ' - 1e-12',
                'reference_not_rerun': 'coalesce(n_shared_queries >= ' ~ rankmart.as_double(settings.min_present)
                    ~ ' * n_reference_queries - 1e-9, true)',
                'few_scores': 'not is_scorer or compared_share >= ' ~ label_floor ~ ' * (compared_share + unlabelled_share) - 1e-12',
                'repeats_unscored': '1 - unscored_repeats_share >= ' ~ label_floor ~ ' - 1e-12',
                'few_labels': 'is_scorer or least(coalesce(coverage, 1), coalesce(baseline_coverage, 1)) >= ' ~ label_floor
                    ~ ' or audited_worst_loss <= allowed or audited_best_loss > allowed',
                'no_value': 'loss - allowed is not null',
                'baseline_has_no_results': 'is_scorer or not is_drop or baseline_coverage is not null',
                'audit_not_current': "coalesce(audit_status, 'current') = 'current'",
                'too_few_queries': 'not is_tested or (loss > allowed + 1e-12 and p <= ' ~ alpha ~ ')'
                    ~ ' or not ' ~ rankmart.cannot_reach_alpha('n_paired', 'n_tests', settings.alpha),
                'no_p_value': 'not is_tested or loss <= allowed + 1e-12 or p is not null',
            }.items() %}
            when not coalesce({{ condition }}, false) then '{{ name }}'
            {%- endfor %}
        end as unmet
    from losses
),

findings as (
    select
        *,
        case
            when unmet is not null then unmet
            when is_broken and best_loss > allowed + 1e-12 then 'broken'
            when is_broken then 'missing_could_decide'
            {%- for name, condition in {
                'many_absent': 'has_enough_present',
                'no_power': 'loss <= allowed + 1e-12 or has_power',
                'missing_could_decide': 'worst_loss <= greatest(allowed, loss) + 1e-12'
                    ~ ' or (is_tested and has_power and shift is null and worst_loss < critical_delta)',
                'audit_too_weak': 'shift is null or plain_loss <= allowed + 1e-12 or audited_worst_loss <= allowed + 1e-12'
                    ~ ' or (is_tested and plain_p_adjusted > ' ~ alpha ~ ')',
                'audit_doubts_reference': 'shift is not null or own_shift is null or loss - own_shift <= greatest(allowed, loss) + 1e-12',
            }.items() %}
            when not coalesce({{ condition }}, false) then '{{ name }}'
            {%- endfor %}
            else 'holds'
        end as finding,
        {%- if settings.reference %}
        baseline_name || case when k is null and not is_scorer then ' to a depth of ' || {{ text('kept_depth') }} else '' end as other_side
        {%- else %}
        baseline_name as other_side
        {%- endif %}
    from checked
),

worded as (
    select
        *,
        case when shift is null then '' else 'Corrected by the audit, ' end || metric || case
            when not is_drop then ' is ' || {{ decimal('0 - loss') }}
            when abs(loss) < 1e-12 then ' equals that of ' || other_side
            else
                ' is ' || {{ decimal('abs(loss)') }} || case when loss > 0 then ' worse' else ' better' end || ' than that of '
                || other_side
        end || ' (' || {{ text('n_compared') }} || ' of ' || {{ text('n_intended') }} || ' queries compared'
        || case when counts_zeros then ', and those whose judged results are all bad count as 0)' else ')' end as figure_text,
        {{ decimal('case when is_drop then allowed else limit_value end') }} as limit_text,
        ' (adjusted p ' || case when p < 0.00005 then '< 0.0001' else '= ' || {{ decimal('p') }} end || ')' as p_text,
        ' of ' || {{ text('n_asked') }} || case when is_scorer then ' cases' else ' queries' end as of_asked
    from findings
)

select
    rule_order,
    rule,
    system_name,
    {{ text("'all'") }} as judge_name,
    dimension,
    segment,
    metric,
    case kind when 'min' then 0 - loss when 'max_drop' then loss else loss / nullif(abs(baseline_mean), 0) end as value,
    limit_value,
    case finding when 'holds' then 'pass' when 'broken' then 'fail' else 'inconclusive' end as verdict,
    case finding
        when 'only_baseline_has_metric' then 'No system but the baseline has ' || metric || '. Name another metric in the rule.'
        when 'no_system' then 'There is no system ' || system_name || '. Add its run, or correct the rule.'
        when 'no_metric' then metric || ' was not computed. Evaluate with it among the metrics.'
        when 'system_lacks_metric' then system_name || ' is not scored on ' || metric || '. Give a rule for each metric, as METRIC=V.'
        when 'no_dimension' then 'There is no dimension ' || dimension || '. Evaluate with it as {{ option("stratify") }}.'
        when 'empty_segment' then 'No query of ' || system_name || ' is in this segment. Check its definition.'
        when 'not_sampled'
            then 'None of the ' || {{ text('n_intended') }} || ' queries of this segment is in the sample.'
            || ' Draw it with {{ option("sample_by") }}, or score them all.'
        when 'nothing_to_compare'
            {%- if settings.reference %}
            then 'The history has no such earlier evaluation. Neither the last nor another attempt at it can be its reference.'
            || ' `rankmart history` lists them. To make a starting point, evaluate once without a reference.'
            {%- else %}
            then system_name || ' has nothing to be compared with. Add a run, or set {{ option("reference") }}.'
            {%- endif %}
        when 'kept_too_shallow'
            then metric || ' looks deeper than the ' || {{ text('kept_depth') }} || ' results that one side kept.'
            || ' Evaluate both with {{ option("history_depth", "") }}' || {{ text('k') }} || '.'
        when 'traffic_not_sampled'
            then 'The sample of ' || {{ text('n_asked') }} || ' misses busy queries that carry ' || {{ percent('busy_not_sampled_share') }}
            || ' of the weight. Draw it with {{ option("sample_weight") }}.'
        when 'many_failed'
            then {{ text('n_failed') }} || of_asked || ' failed, which is ' || {{ percent(rankmart.missing_share('failed')) }}
            || ' of those that count. Run them again, or lower {{ option("min_answered") }}.'
        when 'repeats_failed'
            then {{ text('n_failed_repeats') }} || ' of ' || {{ text('n_repeats') }}
            || ' repeats failed. `rankmart show --failed` says why.'
        when 'reference_not_rerun'
            then 'Only ' || {{ text('n_shared_queries') }} || ' of the ' || {{ text('n_reference_queries') }}
            || ' queries or cases of the reference were run with the same input. Run them all, or lower {{ option("min_present") }}.'
        when 'few_scores'
            then {{ text('n_unlabelled') }} || of_asked || ' have no score of ' || metric
            || '. `rankmart show` says why. Mend those, or lower {{ option("min_coverage") }}.'
        when 'repeats_unscored'
            then {{ text('n_unscored_repeats') }} || ' of ' || {{ text('n_repeats') }} || ' repeats have no score of ' || metric
            || '. `rankmart show` says why.'
        when 'few_labels'
            then 'Only ' || case
                when coverage < {{ label_floor }} then {{ percent('coverage') }} || ' of the top results of ' || system_name
                else {{ percent('baseline_coverage') }} || ' of the top results of ' || baseline_name
            end || ' have a label' || case
                when coverage < {{ label_floor }} and baseline_coverage < {{ label_floor }}
                    then ', and ' || {{ percent('baseline_coverage') }} || ' of those of ' || baseline_name
                else ''
            end || ', over ' || {{ text('n_asked') }}
            || ' queries. {{ rankmart.how_to_fill_gaps() }}, or set {{ option("min_coverage", 0) }} for sparse labels.'
        when 'no_value'
            then 'None' || of_asked || ' has a value for ' || metric || ': ' || {{ text('n_absent') }} || ' are absent from a run, and '
            || {{ text('n_unlabelled') }} || ' have no label. Check the query ids, and label some relevant results.'
        when 'baseline_has_no_results' then baseline_name || ' has no results for any' || of_asked || '. Check its query ids.'
        when 'audit_not_current' then 'The figures that the audit corrects are ' || audit_status || '.'
        when 'too_few_queries'
            then 'With ' || {{ text('n_paired') }}
            || ' queries an exact test can never reach alpha. Add queries, or turn off {{ option("significant_only") }}.'
        when 'no_p_value'
            then figure_text || ', past the limit of ' || limit_text || case
                when shift is null then ', and no query with a weight can be tested.'
                else ', and too few of these queries are audited for a test. Audit more.'
            end
        when 'many_absent'
            then {{ text('n_absent') }} || of_asked
            || ' are absent from {{ "a run or from the reference" if settings.reference else "a run" }},'
            || ' which is ' || {{ percent(rankmart.missing_share('absent')) }}
            || ' of those that count. Check the query ids, give those with no results as empty, or lower {{ option("min_present") }}.'
        when 'no_power'
            then figure_text || ', past the limit of ' || limit_text || '. Only ' || {{ text('n_differing') }} || ' queries differ'
            {%- if settings.weight %}
            || ', worth ' || {{ text('cast(floor(effective_size + 0.5) as integer)') }} || ' of equal weight'
            {%- endif %}
            || ', so an exact test can never reach alpha. Add queries, or turn off {{ option("significant_only") }}.'
        when 'missing_could_decide'
            then figure_text || ', but ' || {{ text('n_absent + n_failed') }} || ' absent or failed queries could decide:'
            || case
                when is_drop then ' the drop could lie from ' || {{ decimal('best_loss') }} || ' to ' || {{ decimal('worst_loss') }}
                else ' it could lie from ' || {{ decimal('0 - worst_loss') }} || ' to ' || {{ decimal('0 - best_loss') }}
            end || ', and the limit is ' || limit_text
            || '. Run them, give those with no results as empty, or evaluate with {{ option("shared_queries") }}.'
        when 'audit_too_weak'
            then figure_text || ', but the labels break the limit of ' || limit_text || ', and ' || {{ text('coalesce(n_audited, 0)') }}
            || ' audited queries are too few to rule that out. Audit more.'
        when 'audit_doubts_reference'
            then figure_text || ', but the audit lowers the mean of ' || system_name || ' by ' || {{ decimal('0 - own_shift') }}
            || ' and does not cover the reference. Give the earlier run as the baseline, and audit both.'
        when 'broken'
            then figure_text || case when is_drop then ', past the limit of ' else ', under the floor of ' end || limit_text
            || case when is_tested then p_text else '' end || '.'
        else case
            when not is_drop then figure_text || ', and the floor is ' || limit_text || '.'
            when loss > allowed + 1e-12
                then figure_text || ', past the limit of ' || limit_text || '. It passes only because it is not significant'
                || p_text || '.'
                || coalesce(
                    ' The smallest drop that could have been detected is about '
                    || {{ decimal('case when shift is null then detectable end') }} || '.', ''
                )
            when limit_value = 1 and not is_scorer
                then figure_text || ', and the limit is a drop of ' || limit_text
                || '. If you meant a point, write 0.01; a share is written as 1%.'
            else figure_text || ', and the limit is a drop of ' || limit_text || '.'
        end
    end as reason
from worded
