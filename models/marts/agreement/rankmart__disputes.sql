{{ config(enabled=rankmart.feature_is_on('agreement')) }}

with votes as (
    select
        votes.*,
        max(exact_grade) over (partition by query_id, doc_id) - min(exact_grade) over (partition by query_id, doc_id) as spread
    from (select * from {{ ref('int_rankmart__rater_votes') }}) as votes
)

select query_id, doc_id, rater, exact_grade as grade, spread, is_settled
from votes
where spread > 0
