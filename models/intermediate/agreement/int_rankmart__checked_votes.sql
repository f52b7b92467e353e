{{ config(enabled=rankmart.feature_is_on('agreement')) }}

with ratings as (
    select * from {{ ref('int_rankmart__ratings') }}
),

checked as (
    select
        human.rater_kind as checked_on,
        votes.judge_name,
        votes.query_id,
        votes.doc_id,
        votes.grade as judge_grade,
        human.grade as gold_grade
    from ratings as votes
    inner join ratings as human on votes.query_id = human.query_id and votes.doc_id = human.doc_id
    where votes.rater_kind in ('judge', 'panel') and human.rater_kind in ('gold', 'audit')
),

{#- An audit is drawn from the very pairs that the judges label, and gold may be unlike those. #}
preferred as (
    select
        judge_name,
        case
            when count(distinct case when checked_on = 'audit' then query_id end) >= 5 then 'audit' else max(checked_on)
        end as checked_on
    from checked
    group by judge_name
)

select checked.*, checked.checked_on = preferred.checked_on as is_preferred
from checked
inner join preferred on checked.judge_name = preferred.judge_name
