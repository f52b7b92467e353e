{{ config(enabled=rankmart.feature_is_on('gate')) }}
{%- set settings = rankmart.settings() %}
{%- set text, percent, decimal, option = rankmart.as_text, rankmart.percent_text, rankmart.decimal_text, rankmart.option %}
{%- set floor = rankmart.as_double(settings.min_coverage) %}

{#- The first that holds decides. Want of evidence comes before any pass or fail. #}
with findings as (
    select
        *,
        case
            when not has_system and only_system is null and has_metric then 'only_baseline_has_metric'
            when not has_system then 'no_system'
            when not has_metric then 'no_metric'
            when lacks_metric then 'system_lacks_metric'
            when not has_segment then 'no_dimension'
            when baseline_name is null and dimension = 'custom' then 'empty_segment'
            when baseline_name is null then 'nothing_to_compare'
            when is_drop and kept_depth < k and kept_depth < {{ settings.depth or 'k' }} then 'kept_too_shallow'
            when is_scorer and known_share < {{ floor }} then 'few_scores'
            when is_drop and baseline_coverage is null and not is_scorer then 'baseline_has_no_results'
            when known_share < {{ floor }} then 'few_queries_known'
            when known_share - unanswered_share < {{ floor }} - 1e-12 then 'unanswered_queries'
            when repeats_share < {{ floor }} then 'few_repeats'
            when kept_share < {{ floor }} then 'reference_not_rerun'
            when not is_scorer and (coverage < {{ floor }} or baseline_coverage < {{ floor }}) then 'few_labels'
            when case when is_drop then drop_size else mean end is null then 'no_value'
            when not is_drop and mean < limit_value - 1e-12 then 'under_floor'
            when not is_drop then 'meets_floor'
            {%- if settings.significant_only %}
            when {{ rankmart.cannot_reach_alpha('n_queries', 'n_tests', settings.alpha) }} then 'cannot_reach_alpha'
            when drop_size > allowed + 1e-12 and p_adjusted is null then 'no_p_value'
            when drop_size > allowed + 1e-12 and p_adjusted > {{ rankmart.as_double(settings.alpha) }} then 'not_significant'
            {%- endif %}
            when drop_size > allowed + 1e-12 then 'past_limit'
            else 'within_limit'
        end as finding,
        {%- if settings.reference %}
        baseline_name || case when k is null and not is_scorer then ' to a depth of ' || {{ text('kept_depth') }} else '' end as other_side
        {%- else %}
        baseline_name as other_side
        {%- endif %}
    from {{ ref('int_rankmart__gate_evidence') }}
),

worded as (
    select
        *,
        metric || ' is ' || {{ decimal('mean') }} || ' over ' || {{ text('n_queries') }} || ' queries' as mean_text,
        metric || ' is ' || {{ decimal('abs(drop_size)') }} || case when drop_size > 0 then ' worse' else ' better' end
        || ' than that of ' || other_side as change_text,
        {{ decimal('allowed') }} as limit_text,
        ' (adjusted p = ' || {{ decimal('p_adjusted') }} || ')' as p_text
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
    case
        when kind = 'min' then mean
        when kind = 'max_drop' then drop_size
        else drop_size / nullif(abs(baseline_mean), 0)
    end as value,
    limit_value,
    case
        when finding in ('meets_floor', 'within_limit', 'not_significant') then 'pass'
        when finding in ('under_floor', 'past_limit') then 'fail'
        else 'inconclusive'
    end as verdict,
    case finding
        when 'only_baseline_has_metric' then 'No system but the baseline has ' || metric || '. Name another metric in the rule.'
        when 'no_system' then 'There is no system ' || system_name || '. Add its run, or correct the rule.'
        when 'no_metric' then metric || ' was not computed. Evaluate with it among the metrics.'
        when 'system_lacks_metric' then system_name || ' is not scored on ' || metric || '. Give a rule for each metric, as METRIC=V.'
        when 'no_dimension' then 'There is no dimension ' || dimension || '. Evaluate with it as {{ option("stratify") }}.'
        when 'empty_segment' then 'No query is in this segment. Check its predicate.'
        when 'nothing_to_compare'
            {%- if settings.reference %}
            then 'The history has no such earlier evaluation, and the last cannot be its own reference.'
            || ' `rankmart history` lists them.'
            {%- else %}
            then system_name || ' has nothing to be compared with. Add a run, or set {{ option("reference") }}.'
            {%- endif %}
        when 'kept_too_shallow'
            then metric || ' looks deeper than the ' || {{ text('kept_depth') }} || ' results that one side kept.'
            || ' Evaluate both with {{ option("history_depth", "") }}' || {{ text('k') }} || '.'
        when 'few_scores'
            then 'Only ' || {{ percent('known_share') }} || ' of the cases have a score of ' || metric
            || case when is_drop then ' on both sides' else '' end
            || '. `rankmart show` says why. Mend those, or lower {{ option("min_coverage") }}.'
        when 'baseline_has_no_results' then baseline_name || ' has no results for these queries. Check its query ids.'
        when 'few_queries_known'
            then 'Only ' || {{ percent('known_share') }} || ' of the queries have a result to go by: the rest failed'
            || '{{ ", or are not in the reference" if settings.reference }}. Run those again.'
        when 'unanswered_queries'
            then system_name || ' has no results for ' || {{ percent('unanswered_share') }}
            || ' of the queries, which leaves them without a label and out of its mean. Mend the run, or add gold labels for them.'
        when 'few_repeats'
            then 'Only ' || {{ percent('repeats_share') }} || ' of the repeats have a value of ' || metric
            || '. `rankmart show --failed` says why.'
        when 'reference_not_rerun'
            then 'Only ' || {{ percent('kept_share') }}
            || ' of the queries or cases of the reference were run with the same input. Run them all.'
        when 'few_labels'
            then 'Only ' || case
                when coverage < {{ floor }} then {{ percent('coverage') }} || ' of the top results of ' || system_name
                else {{ percent('baseline_coverage') }} || ' of the top results of ' || baseline_name
            end || ' have a label' || case
                when is_drop and coverage < {{ floor }} and baseline_coverage < {{ floor }}
                    then ', and ' || {{ percent('baseline_coverage') }} || ' of those of ' || baseline_name
                else ''
            end || '. {{ rankmart.how_to_fill_gaps() }}, or set {{ option("min_coverage", 0) }} for sparse labels.'
        when 'no_value' then 'No query has a value for ' || metric || '. Label some relevant results.'
        when 'under_floor' then mean_text || ', under the floor of ' || limit_text || '.'
        when 'meets_floor' then mean_text || ', and the floor is ' || limit_text || '.'
        when 'cannot_reach_alpha'
            then 'With ' || {{ text('n_queries') }}
            || ' queries the test can never reach alpha. Add queries, or turn off {{ option("significant_only") }}.'
        when 'no_p_value' then 'The p-value is missing or stale. Run `rankmart build` with these rules.'
        when 'not_significant'
            then change_text || ', past the limit of ' || limit_text || '. It passes only because it is not significant' || p_text || '.'
            || coalesce(' The smallest drop that could have been detected is about ' || {{ decimal('detectable') }} || '.', '')
        when 'past_limit' then change_text || ', past the limit of ' || limit_text || coalesce(p_text, '') || '.'
        else case
            when limit_value = 1 and not is_scorer
                then change_text || ', and the limit is a drop of ' || limit_text
                || '. If you meant a point, write 0.01; a share is written as 1%.'
            when abs(drop_size) < 1e-12 then metric || ' equals that of ' || other_side || '.'
            else change_text || ', and the limit is a drop of ' || limit_text || '.'
        end
    end as reason
from worded
