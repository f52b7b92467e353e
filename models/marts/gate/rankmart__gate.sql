{%- set settings = rankmart.settings() %}
{%- set applied = {} %}
{%- for name, definition in rankmart.setting_definitions().items() if definition.get('gate') %}
    {%- do applied.update({name: settings[name]}) %}
{%- endfor %}

with evidence as (
    select
        *,
        case when kind = 'max_relative_drop' then limit_value * abs(baseline_mean) else limit_value end as allowed
    from {{ ref('int_rankmart__gate_evidence') }}
),

kappa_rules as (
    {{ rankmart.rule_rows(settings, ['min_kappa']) }}
),

win_rate_rules as (
    {{ rankmart.rule_rows(settings, ['min_win_rate']) }}
),

scorecard as (
    select * from {{ ref('rankmart__judge_scorecard') }}
),

pairwise as (
    select * from {{ ref('rankmart__pairwise') }}
),

judges as (
    select distinct judge_name from {{ ref('rankmart__votes') }}
    union all
    select judge_name from scorecard
    where is_panel
),

gold_votes as (
    select judge_name, {{ rankmart.share('count(votes.grade)', 'count(*)') }} as answered_share
    from (select * from {{ ref('rankmart__votes') }}) as votes
    inner join (select * from {{ ref('int_rankmart__gold') }}) as gold on votes.query_id = gold.query_id and votes.doc_id = gold.doc_id
    where votes.query_id in (select query_id from {{ ref('rankmart__queries') }})
    group by judge_name
),

{#- Identical lists tie without a judge, so they are no evidence of one. #}
differing_lists as (
    select judge_name, system_name, {{ rankmart.share('count(outcome)', 'count(*)') }} as answered_share
    from {{ ref('rankmart__pairwise_verdicts') }}
    where not is_identical
    group by judge_name, system_name
),

candidates as (
    select system_name, n_queries from {{ ref('rankmart__coverage') }}
    where system_name in (select system_name from {{ ref('rankmart__systems') }} where not is_baseline)
),

caveats as (
    select coalesce(' ' || max(caveat), '') as caveat
    from {{ ref('rankmart__evaluations') }}
    where
        evaluation_id in (select invocation_id from {{ ref('rankmart__settings') }})
        or evaluation_number in (select evaluation_number from {{ ref('int_rankmart__sides') }})
),

verdicts as (
    select
        rule_order,
        rule,
        system_name,
        'all' as judge_name,
        dimension,
        segment,
        metric,
        case
            when kind = 'min' then mean
            when kind = 'max_drop' then drop_size
            else drop_size / nullif(abs(baseline_mean), 0)
        end as value,
        limit_value,
        {{ rankmart.first_verdict(rankmart.metric_checks(settings)) }}
    from evidence

    union all

    select
        rule_order,
        rule,
        'all' as system_name,
        coalesce(judges.judge_name, only_judge, '(none)') as judge_name,
        'all' as dimension,
        'all' as segment,
        metric,
        kappa as value,
        limit_value,
        {{ rankmart.first_verdict(rankmart.kappa_checks(settings)) }}
    from kappa_rules
    left join judges on coalesce(kappa_rules.only_judge, judges.judge_name) = judges.judge_name
    left join scorecard on judges.judge_name = scorecard.judge_name
    left join gold_votes on judges.judge_name = gold_votes.judge_name

    union all

    select
        rule_order,
        rule,
        coalesce(candidates.system_name, only_system, '(none)') as system_name,
        coalesce(pairwise.judge_name, only_judge, '(none)') as judge_name,
        'all' as dimension,
        'all' as segment,
        metric,
        win_rate as value,
        limit_value,
        {{ rankmart.first_verdict(rankmart.win_rate_checks(settings)) }}
    from win_rate_rules
    left join candidates on coalesce(win_rate_rules.only_system, candidates.system_name) = candidates.system_name
    left join pairwise
        on
            coalesce(win_rate_rules.only_judge, pairwise.judge_name) = pairwise.judge_name
            and candidates.system_name = pairwise.system_name
    left join differing_lists on pairwise.judge_name = differing_lists.judge_name and pairwise.system_name = differing_lists.system_name
)

select
    system_name,
    rule,
    verdict,
    reason || caveat as reason,
    metric,
    dimension,
    segment,
    judge_name,
    value,
    limit_value,
    rule_order,
    {{ rankmart.as_text(rankmart.literal(tojson(applied))) }} as settings
from verdicts
cross join caveats
