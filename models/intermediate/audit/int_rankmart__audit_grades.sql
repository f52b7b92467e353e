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

drawn as (
    select query_id, doc_id from {{ ref('stg_rankmart__audit_draws') }}
    where is_drawn
)

select
    audit.query_id,
    audit.doc_id,
    audit.grade,
    audit.exact_grade,
    drawn.doc_id is not null as is_drawn,
    2 * count(drawn.doc_id) over () > count(*) over () as is_targeted
from audit
left join drawn on audit.query_id = drawn.query_id and audit.doc_id = drawn.doc_id
