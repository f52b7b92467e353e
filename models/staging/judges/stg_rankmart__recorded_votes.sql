{{ config(enabled=rankmart.feature_is_on('judges')) }}
{%- set relation = rankmart.input_rows('judgments') %}
{%- set stored = rankmart.stored_rows(rankmart.store_table('votes')) %}

{{ rankmart.literal_rows({
    'judge_name': 'string', 'query_id': 'string', 'doc_id': 'string', 'grade': 'integer', 'reason': 'string', 'cost_usd': 'double',
}) }}

{% if relation %}
union all
select voter as judge_name, query_id, doc_id, grade, reason, cost_usd
from ({{ rankmart.checked_votes(relation, 'rankmart_judgments', 'judgments', rankmart.settings()) }}) as own
{% endif %}

{% if rankmart.has_store() %}
union all
select
    input_name as judge_name,
    query_id,
    doc_id,
    grade,
    {{ rankmart.as_text('null') }} as reason,
    {{ rankmart.as_double('null') }} as cost_usd
from ({{ stored }}) as loaded
where input_kind = 'judgments'
{% endif %}
