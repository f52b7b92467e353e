{{ config(enabled=rankmart.feature_is_on('agreement')) }}

with checked as (
    select * from {{ ref('int_rankmart__checked_votes') }}
    where is_preferred
),

queries as (
    select * from {{ ref('rankmart__queries') }}
)

select
    checked.judge_name,
    queries.language,
    checked.gold_grade,
    checked.judge_grade,
    count(*) as n_pairs
from checked
inner join queries on checked.query_id = queries.query_id
group by checked.judge_name, queries.language, checked.gold_grade, checked.judge_grade
