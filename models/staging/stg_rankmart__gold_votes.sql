{%- set relation = rankmart.input_relation('qrels') %}
{%- set stored = rankmart.stored_rows(source('rankmart', 'votes')) %}

with votes as (
    {{ rankmart.literal_rows({
        'query_id': 'string', 'doc_id': 'string', 'rater': 'string', 'grade': 'integer', 'is_final': 'boolean',
    }) }}

    {% if relation %}
    union all
    select query_id, doc_id, voter as rater, grade, false as is_final
    from ({{ rankmart.checked_votes(relation, 'rankmart_qrels', true, rankmart.settings().grade_map) }}) as own
    {% endif %}

    {% if rankmart.has_store() %}
    union all
    select query_id, doc_id, rater, grade, is_final
    from ({{ stored }}) as loaded
    where input_kind = 'qrels'
    {% endif %}
)

select distinct
    query_id,
    doc_id,
    rater,
    grade,
    is_final
from votes
