{{ config(enabled=rankmart.feature_is_on('judges')) }}

with votes as (
    select
        *,
        count(*) over (partition by query_id, doc_id) as n_pair_votes,
        {{ rankmart.count_where('is_validated') }} over (partition by query_id, doc_id) as n_validated_votes
    from {{ ref('rankmart__votes') }}
    where grade is not null
)

select judge_name, query_id, doc_id, grade, score, is_validated, n_pair_votes
from votes
where is_validated or n_validated_votes = 0 or {{ rankmart.literal(not rankmart.learns_from_gold(rankmart.settings())) }}
