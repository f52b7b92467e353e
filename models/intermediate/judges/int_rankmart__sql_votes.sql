{{ config(enabled=rankmart.feature_is_on('judges')) }}
{%- set ledgers = rankmart.written_sql_ledger() if rankmart.sql_judges() else [] %}
-- depends_on: {{ ref('rankmart_sql_ledger') }}, {{ ref('rankmart__settings') }}

with prompts as (
    select * from {{ ref('int_rankmart__sql_prompts') }}
),

calls as (
    {{ rankmart.sql_calls(ledgers, 'cache_key in (select cache_key from prompts)') }}
),

{#- The oldest answer counts. Without an answer, the latest failure says why there is none. #}
ordered as (
    select
        calls.*,
        row_number() over (
            partition by cache_key
            order by
                case when {{ rankmart.is_sql_answer() }} then 0 else 1 end,
                case when {{ rankmart.is_sql_answer() }} then called_at end,
                called_at desc,
                call_id
        ) as place,
        greatest(
            {{ rankmart.count_where("status = 'lost'") }} over (partition by cache_key),
            {{ rankmart.count_where("status in ('unreadable', 'out_of_range')") }} over (partition by cache_key)
        ) as n_attempts
    from calls
),

stops as (
    {{ rankmart.literal_rows({'judge_name': 'string', 'error': 'string'}) }}
    {%- for ledger in ledgers %}
    union all
    select judge_name, max(error) as error from {{ ledger }}
    where stage = 'stopped' and invocation_id in (select invocation_id from {{ ref('rankmart__settings') }})
    group by judge_name
    {%- endfor %}
)

select
    prompts.judge_name,
    prompts.query_id,
    prompts.doc_id,
    ordered.grade,
    case
        when prompts.cache_key is null then 'no_text'
        when ordered.grade is not null then 'ok'
        when ordered.n_attempts >= prompts.attempts then 'given_up'
        when ordered.status <> 'lost' then 'failed'
        when stops.judge_name is not null then 'stopped'
        {%- for judge in rankmart.sql_judges() if rankmart.why_not_asked(judge) %}
        when prompts.judge_name = {{ rankmart.literal(judge.name) }} then '{{ rankmart.why_not_asked(judge) }}'
        {%- endfor %}
        else 'over_budget'
    end as status,
    case
        when ordered.status = 'lost' then 'The call made its SQL statement fail, or its build was killed.'
        when ordered.call_id is not null then coalesce(ordered.reason, ordered.error)
        else stops.error
    end as reason,
    ordered.model_version,
    ordered.cost_usd
from prompts
left join ordered on prompts.cache_key = ordered.cache_key and ordered.place = 1
left join stops on prompts.judge_name = stops.judge_name
