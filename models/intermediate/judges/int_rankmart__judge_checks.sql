{{ config(enabled=rankmart.feature_is_on('judges')) }}

with votes as (
    select * from {{ ref('int_rankmart__votes') }}
    where grade is not null and query_id in (select query_id from {{ ref('rankmart__queries') }})
),

majorities as (
    {{ rankmart.combined_grades('votes', 'judge_name, query_id, doc_id', 'majority') }}
),

human as (
    select query_id, doc_id, greatest(min(grade), 0) as grade
    from (
        select query_id, doc_id, grade from {{ ref('int_rankmart__gold') }}
        {%- if rankmart.feature_is_on('audit') %}
        union all
        select query_id, doc_id, grade from {{ ref('stg_rankmart__audit_votes') }}
        {%- endif %}
    ) as graded
    group by query_id, doc_id
),

checked as (
    select majorities.judge_name, majorities.query_id, majorities.grade as vote, human.grade
    from majorities
    inner join human on majorities.query_id = human.query_id and majorities.doc_id = human.doc_id
),

{#- The check is a correlation, because a judge that is always a grade too high still orders pairs as people do. #}
measured as (
    select
        judge_name,
        count(*) as n_pairs,
        count(distinct query_id) as n_queries,
        {{ rankmart.count_where('grade < 2') }} as n_poor_pairs,
        {{ rankmart.covariance('vote', 'grade') }}
        / nullif(sqrt({{ rankmart.covariance('vote', 'vote') }} * {{ rankmart.covariance('grade', 'grade') }}), 0) as correlation
    from checked
    group by judge_name
),

judges as (
    select judge_name, max(judge_kind) as judge_kind, count(distinct query_id) as n_voted_queries from votes
    group by judge_name
)

select
    judges.judge_name,
    judges.judge_kind,
    coalesce(n_pairs, 0) as n_pairs,
    coalesce(correlation, 0) as correlation,
    case
        when judge_kind = 'mock' then 'mock'
        when coalesce(n_pairs, 0) < {{ rankmart.fewest_checked_pairs() }} or n_queries < least(n_voted_queries, 5) then 'few pairs'
        {#- A judge that calls everything relevant shows that only on poor results. #}
        when n_poor_pairs < 5 then 'few poor results'
        when coalesce(correlation, 0) - 2 / sqrt(n_pairs) < 0.1 then 'chance'
        else 'validated'
    end as outcome
from judges
left join measured on judges.judge_name = measured.judge_name
