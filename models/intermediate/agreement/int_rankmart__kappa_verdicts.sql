{{ config(enabled=rankmart.feature_is_on('agreement'), tags=['rankmart_rules']) }}
{%- set settings = rankmart.settings() %}
{%- set text, decimal, option = rankmart.as_text, rankmart.decimal_text, rankmart.option %}

with rules as (
    {{ rankmart.rule_rows(settings, ['min_kappa']) }}
),

scorecard as (
    select * from {{ ref('rankmart__judge_scorecard') }}
),

votes as (
    {%- if rankmart.feature_is_on('judges') %}
    select * from {{ ref('rankmart__votes') }}
    {%- else %}
    {{ rankmart.literal_rows({'judge_name': 'string', 'query_id': 'string', 'doc_id': 'string', 'grade': 'integer'}) }}
    {%- endif %}
),

gold as (
    select * from {{ ref('rankmart__labels') }}
    where label_source = 'gold' and query_id in (select query_id from {{ ref('rankmart__queries') }})
),

judges as (
    select distinct judge_name from votes
    union all
    select judge_name from scorecard
    where is_panel
),

{#- The votes that the kappa could have rested on: those on gold pairs, or for an audit those on the gaps. #}
answers as (
    select
        judge_name,
        case when gold.doc_id is null then 'audit' else 'gold' end as checked_on,
        count(*) as n_asked,
        count(votes.grade) as n_answered
    from votes
    left join gold on votes.query_id = gold.query_id and votes.doc_id = gold.doc_id
    group by judge_name, case when gold.doc_id is null then 'audit' else 'gold' end
),

findings as (
    select
        rules.*,
        coalesce(judges.judge_name, rules.only_judge, '(none)') as judge_name,
        scorecard.kappa,
        scorecard.n_pairs,
        scorecard.statistics_status,
        case scorecard.checked_on when 'audit' then ' audited pairs' else ' gold pairs' end as pairs_text,
        answers.n_asked,
        answers.n_answered,
        case
            when judges.judge_name is null then 'no_judge'
            when scorecard.judge_name is null then 'no_votes'
            when not scorecard.is_validated then 'no_gold_votes'
            when {{ rankmart.share('n_answered', 'n_asked') }} < {{ rankmart.as_double(settings.min_coverage) }} then 'few_gold_votes'
            when scorecard.statistics_status <> 'current' then 'not_current'
            when scorecard.kappa is null then 'undefined'
            when scorecard.kappa >= rules.limit_value then 'meets_floor'
            else 'under_floor'
        end as finding
    from rules
    left join judges on coalesce(rules.only_judge, judges.judge_name) = judges.judge_name
    left join scorecard on judges.judge_name = scorecard.judge_name
    left join answers on judges.judge_name = answers.judge_name and scorecard.checked_on = answers.checked_on
)

select
    rule_order,
    rule,
    {{ text("'all'") }} as system_name,
    judge_name,
    dimension,
    {{ text("'all'") }} as segment,
    metric,
    kappa as value,
    limit_value,
    case finding when 'meets_floor' then 'pass' when 'under_floor' then 'fail' else 'inconclusive' end as verdict,
    case finding
        when 'no_judge' then 'There is no such judge. Add one, or correct the rule.'
        when 'no_votes' then judge_name || ' gave no usable vote. The cautions say why.'
        when 'no_gold_votes'
            then judge_name || ' voted on no gold pair. Evaluate with gold labels and {{ option("calibrate") }},'
            || ' under a budget that reaches them.'
        when 'few_gold_votes'
            then judge_name || ' gave a usable vote on only ' || {{ text('n_answered') }} || ' of the ' || {{ text('n_asked') }}
            || ' pairs put to it. The cautions say why. To ask about fewer, set {{ option("calibration_sample") }}.'
        when 'not_current' then 'The scorecard is ' || statistics_status || '.'
        when 'undefined' then 'The kappa of ' || judge_name || ' is undefined. Add gold pairs of different grades.'
        else
            'The kappa of ' || judge_name || ' is ' || {{ decimal('kappa') }} || ' on ' || {{ text('n_pairs') }} || pairs_text || ', '
            || case when finding = 'under_floor' then 'under the floor of ' else 'and the floor is ' end
            || {{ decimal('limit_value') }} || '.'
    end as reason
from findings
