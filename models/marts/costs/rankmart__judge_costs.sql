{{ config(enabled=rankmart.feature_is_on('costs')) }}

with calls as (
    select * from {{ ref('rankmart__judge_calls') }}
),

settings as (
    select * from {{ ref('rankmart__settings') }}
)

select
    calls.invocation_id,
    calls.judge_name,
    calls.purpose,
    calls.invocation_id = settings.invocation_id as is_last_evaluation,
    min(calls.called_at) as started_at,
    max(calls.model) as model,
    max(calls.prompt_version) as prompt_version,
    count(*) as n_calls,
    {{ rankmart.count_where("calls.status <> 'ok'") }} as n_failed,
    count(*) - count(calls.cost_usd) as n_unknown_cost,
    {%- for column in ['input_tokens', 'output_tokens'] %}
    {{ rankmart.whole_sum('calls.' ~ column, 'bigint') }} as {{ column }},
    {%- endfor %}
    cast(sum(calls.cached_tokens) as bigint) as cached_tokens,
    cast(sum(calls.reasoning_tokens) as bigint) as reasoning_tokens,
    {{ rankmart.exact_mean('calls.latency_ms') }} as mean_latency_ms,
    {{ rankmart.whole_sum('calls.cost_usd', 'double') }} as cost_usd,
    {{ rankmart.exact_sum('calls.cost_usd') }} as known_cost_usd,
    max(calls.price_source) as price_source
from calls
cross join settings
group by calls.invocation_id, calls.judge_name, calls.purpose, settings.invocation_id
