{{ config(enabled=rankmart.feature_is_on('audit')) }}

with grades as (
    select * from {{ ref('int_rankmart__audit_grades') }}
    where is_targeted and is_drawn
),

draws as (
    select
        draws.*,
        grades.exact_grade as human_grade,
        {#- A pair without a grade is taken to be missing at random, which lowers the chances of its round. #}
        {{ rankmart.share(
            rankmart.count_where('draws.is_drawn and grades.doc_id is not null') ~ ' over (partition by round_number)',
            rankmart.count_where('draws.is_drawn') ~ ' over (partition by round_number)',
        ) }} as graded_share
    from (select * from {{ ref('stg_rankmart__audit_draws') }}) as draws
    left join grades on draws.query_id = grades.query_id and draws.doc_id = grades.doc_id
    where (select count(*) from grades) > 0
)

select
    query_id,
    doc_id,
    least(coalesce({{ rankmart.exact_sum('chance * graded_share') }}, 0), 1) as chance,
    {{ rankmart.count_where('is_drawn') }} > 0 as is_drawn,
    max(human_grade) as human_grade
from draws
group by query_id, doc_id
