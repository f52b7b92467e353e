{{ config(enabled=rankmart.feature_is_on('agreement'), tags=['rankmart_rules']) }}
{%- set settings = rankmart.settings() %}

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
        'all' as system_name,
        'all' as segment,
        scorecard.kappa as value,
        scorecard.n_pairs,
        case scorecard.checked_on when 'audit' then 'audited' else 'gold' end as pair_kind,
        answers.n_asked,
        answers.n_answered,
        case
            when judges.judge_name is null then 'no_judge'
            when scorecard.judge_name is null then 'no_votes'
            when scorecard.n_pairs = 0 then 'no_gold_votes'
            when {{ rankmart.share('n_answered', 'n_asked') }} < {{ rankmart.as_double(settings.min_coverage) }} then 'few_gold_votes'
            when scorecard.n_pairs < {{ rankmart.fewest_checked_pairs() }} then 'few_pairs'
            when scorecard.kappa is null then 'undefined'
            when scorecard.kappa >= rules.limit_value then 'holds'
            else 'broken'
        end as finding
    from rules
    left join judges on coalesce(rules.only_judge, judges.judge_name) = judges.judge_name
    left join scorecard on judges.judge_name = scorecard.judge_name
    left join answers on judges.judge_name = answers.judge_name and scorecard.checked_on = answers.checked_on
)

{{ rankmart.rule_verdicts('kappa', 'findings') }}
