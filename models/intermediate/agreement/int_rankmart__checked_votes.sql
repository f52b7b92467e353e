with ballots as (
    select * from {{ ref('int_rankmart__ballots') }}
)

select
    votes.judge_name,
    votes.query_id,
    votes.doc_id,
    votes.grade as judge_grade,
    gold.grade as gold_grade
from ballots as votes
inner join ballots as gold on votes.query_id = gold.query_id and votes.doc_id = gold.doc_id
where votes.ballot in ('judge', 'panel') and gold.ballot = 'gold'
