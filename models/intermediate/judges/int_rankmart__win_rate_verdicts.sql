{{ config(enabled=rankmart.feature_is_on('judges'), tags=['rankmart_rules']) }}
{%- set settings = rankmart.settings() %}
{%- set text, percent, decimal = rankmart.as_text, rankmart.percent_text, rankmart.decimal_text %}
{%- set floor = rankmart.as_double(settings.min_coverage) %}

with rules as (
    {{ rankmart.rule_rows(settings, ['min_win_rate']) }}
),

pairwise as (
    select * from {{ ref('rankmart__pairwise') }}
),

candidates as (
    select system_name, n_queries from {{ ref('rankmart__coverage') }}
    where system_name in (select system_name from {{ ref('rankmart__systems') }} where not is_baseline)
),

{#- Identical lists tie without a judge, so they are no evidence of one. #}
differing_lists as (
    select judge_name, system_name, {{ rankmart.share('count(outcome)', 'count(*)') }} as answered_share
    from {{ ref('rankmart__pairwise_verdicts') }}
    where not is_identical
    group by judge_name, system_name
),

evidence as (
    select
        rules.*,
        coalesce(candidates.system_name, rules.only_system, '(none)') as system_name,
        coalesce(pairwise.judge_name, rules.only_judge, '(none)') as judge_name,
        pairwise.judge_name is not null as has_result,
        pairwise.wins,
        pairwise.ties,
        pairwise.losses,
        pairwise.inconsistent,
        pairwise.n_unjudged,
        pairwise.inconsistency_rate,
        pairwise.win_rate,
        {{ rankmart.share('wins + ties + losses + inconsistent', 'candidates.n_queries') }} as judged_share,
        differing_lists.answered_share
    from rules
    left join candidates on coalesce(rules.only_system, candidates.system_name) = candidates.system_name
    left join pairwise
        on coalesce(rules.only_judge, pairwise.judge_name) = pairwise.judge_name and candidates.system_name = pairwise.system_name
    left join differing_lists on pairwise.judge_name = differing_lists.judge_name and pairwise.system_name = differing_lists.system_name
),

findings as (
    select
        *,
        case
            when not has_result then 'no_result'
            when (n_unjudged > 0 and win_rate is null) or judged_share < {{ floor }} then 'few_judged'
            when answered_share < {{ floor }} then 'few_differing_judged'
            when inconsistency_rate > 0.5 or (win_rate is null and inconsistent > 0) then 'inconsistent'
            when win_rate is null then 'all_tie'
            when win_rate < limit_value then 'under_floor'
            else 'meets_floor'
        end as finding
    from evidence
)

select
    rule_order,
    rule,
    system_name,
    judge_name,
    dimension,
    {{ text("'all'") }} as segment,
    metric,
    win_rate as value,
    limit_value,
    case when finding in ('all_tie', 'meets_floor') then 'pass' when finding = 'under_floor' then 'fail' else 'inconclusive' end as verdict,
    case finding
        when 'no_result'
            then 'There is no such pairwise result. Evaluate with {{ rankmart.option("pairwise_judge") }}, or correct the rule.'
        when 'few_judged'
            then 'Only ' || {{ percent('judged_share') }}
            || ' of the queries were judged. Run the failed ones again, with a budget that covers them all.'
        when 'few_differing_judged'
            then 'Only ' || {{ percent('answered_share') }}
            || ' of the lists that differ were judged. Run again, with a budget that covers them all.'
        when 'inconsistent' then 'Too few verdicts held in both orders. Try a stronger judge.'
        when 'all_tie' then 'All ' || {{ text('ties') }} || ' queries tie.'
        else
            'By ' || judge_name || ', the win rate is ' || {{ decimal('win_rate') }}
            || ' (' || {{ text('wins') }} || ' wins, ' || {{ text('losses') }} || ' losses), '
            || case when finding = 'under_floor' then 'under the floor of ' else 'and the floor is ' end
            || {{ decimal('limit_value') }} || '.'
    end as reason
from findings
