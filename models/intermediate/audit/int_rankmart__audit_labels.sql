{{ config(enabled=rankmart.feature_is_on('audit')) }}

with audit as (
    select * from {{ ref('int_rankmart__audit_grades') }}
    where not is_targeted
),

gold as (
    select * from {{ ref('int_rankmart__gold') }}
)

select query_id, doc_id, grade, exact_grade
from audit

union all

select gold.query_id, gold.doc_id, gold.grade, gold.exact_grade
from gold
left join audit on gold.query_id = audit.query_id and gold.doc_id = audit.doc_id
where audit.doc_id is null and gold.query_id in (select query_id from audit)
