{{ config(enabled=rankmart.feature_is_on('costs')) }}
{%- set ledger = rankmart.ledger_relation(rankmart.settings()) %}
{%- set columns = {
    'call_id': 'string',
    'called_at': 'timestamp',
    'invocation_id': 'string',
    'purpose': 'string',
    'judge_name': 'string',
    'endpoint': 'string',
    'model': 'string',
    'model_version': 'string',
    'prompt_version': 'string',
    'query_id': 'string',
    'doc_id': 'string',
    'status': 'string',
    'error': 'string',
    'input_tokens': 'bigint',
    'cached_tokens': 'bigint',
    'output_tokens': 'bigint',
    'reasoning_tokens': 'bigint',
    'latency_ms': 'double',
    'cost_usd': 'double',
    'price_source': 'string',
} %}
{#- It waits for the calls of this build. #}
{%- do rankmart.python_output('int_rankmart__live_answers') if rankmart.feature_is_on('judges') else ref('rankmart__settings') %}

{{ rankmart.literal_rows(columns) }}

{% if ledger %}
union all

{#- Two builds that share a ledger may both restore one call from their journals. #}
select distinct {{ columns | join(', ') }}
from ({{ rankmart.rows_in_current_format(ledger, 'rankmart_ledger') }}) as calls
{% endif %}
