{{ config(enabled=rankmart.feature_is_on('judges')) }}
{%- set votes = ref('int_rankmart__votes') %}
{%- do rankmart.refuse_rows(
    'select judge_name from ' ~ votes ~ ' group by judge_name having count(distinct judge_kind) > 1',
    'A live judge has the name of a recorded one', 'Add name=NAME to its spec.'
) %}

with votes as (
    select * from {{ votes }}
),

usable as (
    select * from votes
    where grade is not null
),

majorities as (
    {{ rankmart.combined_grades('usable', 'judge_name, query_id, doc_id', 'majority') }}
),

attempts as (
    select
        judge_name,
        judge_kind,
        query_id,
        doc_id,
        min(status) as status,
        min(reason) as reason,
        max(score) as score,
        {{ rankmart.exact_sum('cost_usd') }} as cost_usd
    from votes
    group by judge_name, judge_kind, query_id, doc_id
),

validated as (
    select judge_name from {{ ref('int_rankmart__judge_checks') }}
    where outcome = 'validated'
)

select
    attempts.judge_name,
    attempts.query_id,
    attempts.doc_id,
    majorities.grade,
    case when majorities.grade is null then attempts.status else 'ok' end as status,
    coalesce(majorities.n_votes, 0) as n_votes,
    attempts.judge_kind,
    validated.judge_name is not null as is_validated,
    attempts.reason,
    attempts.score,
    attempts.cost_usd
from attempts
left join validated on attempts.judge_name = validated.judge_name
left join majorities
    on
        attempts.judge_name = majorities.judge_name
        and attempts.query_id = majorities.query_id
        and attempts.doc_id = majorities.doc_id
