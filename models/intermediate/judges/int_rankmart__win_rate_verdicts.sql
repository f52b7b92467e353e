{{ config(enabled=rankmart.feature_is_on('judges'), tags=['rankmart_rules']) }}
{%- set settings = rankmart.settings() %}
{%- set floor = rankmart.as_double(settings.min_coverage) %}

with rules as (
    {{ rankmart.rule_rows(settings, ['min_win_rate']) }}
),

pairwise as (
    select * from {{ ref('rankmart__pairwise') }}
),

lists as (
    select * from {{ ref('rankmart__lists') }}
),

pairs as (
    select
        own.system_name,
        own.query_id,
        own.is_failed or theirs.is_failed as is_failed,
        (own.is_absent or theirs.is_absent) and not (own.is_failed or theirs.is_failed) as is_absent
    from lists as own
    inner join (select * from {{ ref('rankmart__settings') }}) as settings on own.system_name <> settings.baseline_name
    inner join lists as theirs on settings.baseline_name = theirs.system_name and own.query_id = theirs.query_id
),

candidates as (
    select
        system_name,
        count(*) as n_queries,
        {{ rankmart.count_where('is_failed') }} as n_failed,
        {{ rankmart.count_where('is_absent') }} as n_absent
    from pairs
    group by system_name
),

{#- Identical lists tie without a judge, so they are no evidence of one. #}
differing_lists as (
    select
        verdicts.judge_name,
        verdicts.system_name,
        count(*) as n_differing,
        {{ rankmart.count_where("judge_kind = 'mock'") }} as n_mocked,
        count(outcome) as n_judged,
        {{ rankmart.count_where("outcome = 'win' and not pairs.is_absent") }} as sure_wins,
        {{ rankmart.count_where("outcome = 'loss' and not pairs.is_absent") }} as sure_losses
    from (select * from {{ ref('rankmart__pairwise_verdicts') }}) as verdicts
    inner join pairs on verdicts.system_name = pairs.system_name and verdicts.query_id = pairs.query_id
    where not is_identical
    group by verdicts.judge_name, verdicts.system_name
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
        candidates.n_queries,
        candidates.n_failed,
        candidates.n_absent,
        {{ '0' if settings.shared_queries else 'candidates.n_failed + candidates.n_absent' }} as n_unknown,
        {%- for column in ['n_differing', 'n_mocked', 'n_judged', 'sure_wins', 'sure_losses'] %}
        coalesce(differing_lists.{{ column }}, 0) as {{ column }}{{ ',' if not loop.last }}
        {%- endfor %}
    from rules
    left join candidates on coalesce(rules.only_system, candidates.system_name) = candidates.system_name
    left join pairwise
        on coalesce(rules.only_judge, pairwise.judge_name) = pairwise.judge_name and candidates.system_name = pairwise.system_name
    left join differing_lists on pairwise.judge_name = differing_lists.judge_name and pairwise.system_name = differing_lists.system_name
),

ranges as (
    select
        *,
        {{ rankmart.share('sure_wins', 'sure_wins + sure_losses + n_unknown') }} as lowest_rate,
        {{ rankmart.share('sure_wins + n_unknown', 'sure_wins + sure_losses + n_unknown') }} as highest_rate
    from evidence
),

findings as (
    select
        *,
        'all' as segment,
        win_rate as value,
        case
            when not has_result then 'no_result'
            when n_mocked > 0 and {{ rankmart.literal(not settings.trust_judges) }} then 'mock_judge'
            when n_queries - n_failed < {{ rankmart.as_double(settings.min_answered) }} * n_queries - 1e-9 then 'many_failed'
            when (n_unjudged > 0 and win_rate is null) or n_judged < {{ floor }} * n_differing - 1e-9 then 'few_judged'
            when inconsistency_rate > 0.5 or (win_rate is null and inconsistent > 0) then 'inconsistent'
            when highest_rate < limit_value then 'broken'
            when n_queries - n_absent < {{ rankmart.as_double(settings.min_present) }} * n_queries - 1e-9 then 'many_absent'
            when lowest_rate >= limit_value and win_rate is not null then 'holds'
            when coalesce(lowest_rate >= limit_value, n_unknown = 0) and ties > 0 then 'all_tie'
            else 'missing_could_decide'
        end as finding
    from ranges
)

{{ rankmart.rule_verdicts('win_rate', 'findings') }}
