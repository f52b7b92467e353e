{%- set settings = rankmart.settings() %}
{%- set applied = {} %}
{%- for name, definition in rankmart.setting_definitions().items() if definition.get('gate') %}
    {%- do applied.update({name: settings[name]}) %}
{%- endfor %}
{#- A failing gate must not keep the evaluation out of the history. #}
-- depends_on: {{ ref('rankmart__evaluations') }}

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

caveats as (
    select
        case
            when {{ rankmart.count_where("code = 'mock_judge'") }} > 0 then ' The mock judge was used, which is no signal of quality.'
            when {{ rankmart.count_where("code = 'unvalidated_judge'") }} > 0 then ' Some labels come from an unvalidated judge.'
            else ''
        end as caveat
    from {{ ref('rankmart__cautions') }}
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
        coalesce(scorecard.judge_name, only_judge, '(none)') as judge_name,
        'all' as dimension,
        'all' as segment,
        metric,
        kappa as value,
        limit_value,
        {{ rankmart.first_verdict(rankmart.kappa_checks()) }}
    from kappa_rules
    left join scorecard on coalesce(kappa_rules.only_judge, scorecard.judge_name) = scorecard.judge_name

    union all

    select
        rule_order,
        rule,
        coalesce(pairwise.system_name, only_system, '(none)') as system_name,
        coalesce(pairwise.judge_name, only_judge, '(none)') as judge_name,
        'all' as dimension,
        'all' as segment,
        metric,
        win_rate as value,
        limit_value,
        {{ rankmart.first_verdict(rankmart.win_rate_checks(settings)) }}
    from win_rate_rules
    left join pairwise
        on
            coalesce(win_rate_rules.only_judge, pairwise.judge_name) = pairwise.judge_name
            and coalesce(win_rate_rules.only_system, pairwise.system_name) = pairwise.system_name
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
