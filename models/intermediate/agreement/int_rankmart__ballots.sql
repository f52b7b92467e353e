{%- set is_calibrated = rankmart.settings().aggregate == 'calibrated' %}
{%- do rankmart.refuse_rows(
    'select distinct judge_name from ' ~ ref('rankmart__votes') ~ " where judge_name in ('panel', 'all', 'gold')",
    'A judge has a name that the scorecard keeps for itself', 'Give it another, as NAME=FILE or with name=NAME.'
) %}

with votes as (
    select * from {{ ref('rankmart__votes') }}
    where grade is not null
),

single_votes as (
    select * from {{ ref('int_rankmart__votes') }}
    where grade is not null
),

panel as (
    select * from {{ ref('rankmart__panel') }}
    where grade is not null
),

raters as (
    select * from {{ ref('stg_rankmart__gold_votes') }}
    where not is_final
),

queries as (
    select * from {{ ref('rankmart__queries') }}
),

settings as (
    select * from {{ ref('rankmart__settings') }}
),

ballots as (
    select 'judge' as ballot, judge_name, query_id, doc_id, grade from votes
    union all
    {#- A plain panel of one is that judge again. #}
    select 'panel' as ballot, 'panel' as judge_name, query_id, doc_id, grade from panel
    where (select panel_size from settings) > {{ 0 if is_calibrated else 1 }}
    union all
    select 'repeat' as ballot, judge_name, query_id, doc_id, grade from single_votes
    where judge_name in (select judge_name from votes where n_votes > 1)
    union all
    select 'gold' as ballot, 'gold' as judge_name, query_id, doc_id, greatest(grade, 0) as grade
    from {{ ref('int_rankmart__gold') }}
    where (select panel_size from settings) > 0
    union all
    select 'rater' as ballot, coalesce(nullif(rater, ''), '(unnamed)') as judge_name, query_id, doc_id, grade from raters
    where (select count(distinct rater) from raters) > 1
)

select
    ballots.ballot,
    ballots.judge_name,
    ballots.query_id,
    ballots.doc_id,
    ballots.grade,
    queries.language
from ballots
inner join queries on ballots.query_id = queries.query_id
