{{ config(enabled=rankmart.feature_is_on('audit')) }}

select
    draws.round_number,
    draws.query_id,
    draws.doc_id,
    grades.grade
from (select * from {{ ref('stg_rankmart__audit_draws') }} where is_drawn) as draws
left join (select * from {{ ref('int_rankmart__audit_grades') }}) as grades
    on draws.query_id = grades.query_id and draws.doc_id = grades.doc_id
