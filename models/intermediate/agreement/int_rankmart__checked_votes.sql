{{ config(enabled=rankmart.feature_is_on('agreement')) }}

with ratings as (
    select * from {{ ref('int_rankmart__ratings') }}
)

select
    votes.judge_name,
    votes.query_id,
    votes.doc_id,
    votes.grade as judge_grade,
    gold.grade as gold_grade
from ratings as votes
inner join ratings as gold on votes.query_id = gold.query_id and votes.doc_id = gold.doc_id
where votes.rater_kind in ('judge', 'panel') and gold.rater_kind = 'gold'
