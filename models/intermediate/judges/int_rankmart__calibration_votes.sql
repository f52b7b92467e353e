{{ config(enabled=rankmart.feature_is_on('judges')) }}
{%- set given = rankmart.settings() %}

with counted as (
    select * from {{ ref('int_rankmart__counted_votes') }}
    where query_id in (select query_id from {{ ref('rankmart__queries') }}) and {{ rankmart.literal(rankmart.learns_from_gold(given)) }}
),

{#- If no judge is validated, the panel is calibrated only when that was asked for by name. #}
votes as (
    select * from counted
    where
        is_validated
        or ({{ rankmart.literal(given.aggregate == 'calibrated') }} and (select count(*) from counted where is_validated) = 0)
),

panel as (
    select * from {{ ref('int_rankmart__plain_panel') }}
    where grade is not null
),

gold as (
    select * from {{ ref('int_rankmart__gold') }}
),

pool as (
    select * from {{ ref('rankmart__pool') }}
),

settings as (
    select * from {{ ref('rankmart__settings') }}
),

usable as (
    select
        votes.judge_name,
        votes.query_id,
        votes.doc_id,
        votes.grade,
        votes.score,
        panel.grade as majority_grade
    from votes
    cross join settings
    inner join panel on votes.query_id = panel.query_id and votes.doc_id = panel.doc_id
    left join gold on votes.query_id = gold.query_id and votes.doc_id = gold.doc_id
    left join pool on votes.query_id = pool.query_id and votes.doc_id = pool.doc_id
    where gold.grade is not null or pool.doc_id is not null or settings.baseline_name is null
),

grades as (
    select false as is_gold, judge_name, query_id, doc_id, grade, majority_grade, score from usable
    union all
    select
        true as is_gold, 'gold' as judge_name, query_id, doc_id, greatest(grade, 0) as grade, cast(null as integer) as majority_grade,
        {{ rankmart.as_double('null') }} as score
    from gold
    where query_id in (select query_id from usable)
)

{{ rankmart.python_input('grades', ['is_gold', 'judge_name', 'query_id', 'doc_id', 'grade', 'score'], {'seed': given.seed}) }}
