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
    'cache_write_tokens': 'bigint',
    'output_tokens': 'bigint',
    'reasoning_tokens': 'bigint',
    'latency_ms': 'double',
    'cost_usd': 'double',
    'price_source': 'string',
} %}
{#- It waits for the calls of this build. #}
{%- do rankmart.python_output('int_rankmart__live_answers') if rankmart.feature_is_on('judges') else ref('rankmart__settings') %}
{%- do ref('rankmart_sql_ledger') if rankmart.feature_is_on('judges') %}
{%- set sql_ledgers = rankmart.written_sql_ledger() %}

{{ rankmart.literal_rows(columns) }}

{% if ledger %}
union all

{#- Two builds that share a ledger may both restore one call from their journals. #}
select distinct {{ columns | join(', ') }}
from ({{ rankmart.rows_in_current_format(ledger, 'rankmart_ledger') }}) as calls
{% endif %}

{% if sql_ledgers %}
union all

select
    call_id,
    called_at,
    invocation_id,
    'pointwise' as purpose,
    judge_name,
    provider as endpoint,
    model,
    model_version,
    prompt_version,
    query_id,
    doc_id,
    case when status in ('ok', 'out_of_range') then status else 'failed' end as status,
    case when status = 'lost' then 'The call made its SQL statement fail, or its build was killed.' else error end as error,
    input_tokens,
    cast(null as bigint) as cached_tokens,
    cast(null as bigint) as cache_write_tokens,
    output_tokens,
    cast(null as bigint) as reasoning_tokens,
    {{ rankmart.as_double('null') }} as latency_ms,
    cost_usd,
    case when input_price is not null then 'price setting' end as price_source
from ({{ rankmart.sql_calls(sql_ledgers) }}) as calls
{% endif %}
