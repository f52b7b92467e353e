{{ config(enabled=rankmart.feature_is_on('agreement')) }}

with votes as (
    select query_id, doc_id, rater, exact_grade, grade, is_final, 1 as place from ({{ rankmart.human_votes('qrels') }}) as gold_votes
    {%- if rankmart.feature_is_on('audit') %}
    union all
    select query_id, doc_id, rater, exact_grade, grade, is_final, 2 as place from {{ ref('stg_rankmart__audit_votes') }}
    {%- endif %}
),

{#- An unnamed rater of the audit may be another person than the unnamed rater of the gold. A named rater counts once. #}
placed as (
    select
        votes.*,
        min(place) over (partition by query_id, doc_id, rater, is_final) as first_place,
        {{ rankmart.count_where('is_final') }} over (partition by query_id, doc_id) > 0 as is_settled
    from votes
    where place = 1 or rater <> ''
)

select query_id, doc_id, coalesce(nullif(rater, ''), '(unnamed)') as rater, grade, exact_grade, is_settled
from placed
where not is_final and place = first_place
