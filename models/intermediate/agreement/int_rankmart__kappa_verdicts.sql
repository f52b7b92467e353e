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

gold_votes as (
    select judge_name, {{ rankmart.share('count(votes.grade)', 'count(*)') }} as answered_share
    from votes
    inner join gold on votes.query_id = gold.query_id and votes.doc_id = gold.doc_id
    group by judge_name
),

findings as (
    select
        rules.*,
        coalesce(judges.judge_name, rules.only_judge, '(none)') as judge_name,
        scorecard.kappa,
        scorecard.n_pairs,
        scorecard.statistics_status,
        gold_votes.answered_share,
        case
            when judges.judge_name is null then 'no_judge'
            when scorecard.judge_name is null then 'no_votes'
            when not scorecard.is_validated then 'no_gold_votes'
            when gold_votes.answered_share < {{ rankmart.as_double(settings.min_coverage) }} then 'few_gold_votes'
            when scorecard.statistics_status <> 'current' then 'not_current'
            when scorecard.kappa is null then 'undefined'
            when scorecard.kappa < rules.limit_value then 'under_floor'
            else 'meets_floor'
        end as finding
    from rules
    left join judges on coalesce(rules.only_judge, judges.judge_name) = judges.judge_name
    left join scorecard on judges.judge_name = scorecard.judge_name
    left join gold_votes on judges.judge_name = gold_votes.judge_name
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
            || ' under a budget that reaches them: they are asked last.'
        when 'few_gold_votes'
            then judge_name || ' gave a usable vote on only ' || {{ rankmart.percent_text('answered_share') }}
            || ' of the gold pairs put to it. The cautions say why. To ask about fewer, set {{ option("calibration_sample") }}.'
        when 'not_current' then 'The scorecard is ' || statistics_status || '.'
        when 'undefined' then 'The kappa of ' || judge_name || ' is undefined. Add gold pairs of different grades.'
        else
            'The kappa of ' || judge_name || ' is ' || {{ decimal('kappa') }} || ' on ' || {{ text('n_pairs') }} || ' pairs, '
            || case when finding = 'under_floor' then 'under the floor of ' else 'and the floor is ' end
            || {{ decimal('limit_value') }} || '.'
    end as reason
from findings
