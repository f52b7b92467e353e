{{ config(enabled=rankmart.feature_is_on('audit')) }}
{%- set audit_votes = ref('stg_rankmart__audit_votes') %}
{%- do rankmart.refuse_rows(
    'select query_id, doc_id, grade from ' ~ audit_votes ~ ' where exact_grade > (select max_grade from ' ~ ref('rankmart__settings') ~ ')',
    'The audit has a grade above the scale of the other labels', 'Mend it, or map it with ' ~ rankmart.option('grade_map') ~ '.'
) %}
{%- do rankmart.check_gain_table(rankmart.settings().gain, 'select exact_grade from ' ~ audit_votes) %}

with audit as (
    {{ rankmart.human_labels(audit_votes) }}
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
