{{ config(enabled=rankmart.feature_is_on('judges')) }}
{%- set judges = rankmart.sql_judges() %}
{%- set names = judges | sum(attribute='fields', start=[]) | unique | list %}

with pairs as (
    select * from {{ ref('int_rankmart__pairs_to_judge') }}
    where example_number is null and {{ rankmart.literal(judges | length > 0) }}
),

docs as (
    {{ rankmart.document_fields(names) }}
),

{#- A small budget goes to rank 1 of every query, then to rank 2, and so on. Every fifth pair is a gold pair, as long as there
    are any. #}
described as (
    select
        pairs.query_id,
        pairs.query_text,
        pairs.language,
        pairs.doc_id,
        {%- for name in names %}
        docs.field_{{ loop.index0 }},
        {%- endfor %}
        case when pairs.is_gold then 8 else 2 end * row_number() over (
            partition by pairs.is_gold
            order by
                coalesce(pairs.best_rank, 1000000000),
                {{ rankmart.hash_number("pairs.query_id || case when pairs.is_gold then pairs.doc_id else '' end") }},
                {{ rankmart.byte_order('pairs.doc_id') }}
        ) + case when pairs.is_gold then 1 else 0 end as turn
    from pairs
    left join docs on pairs.doc_id = docs.doc_id
),

prompts as (
    {{ rankmart.literal_rows({
        'judge_name': 'string', 'judge_identity': 'string', 'attempts': 'integer', 'query_id': 'string', 'doc_id': 'string',
        'turn': 'bigint', 'prompt': 'string',
    }) }}
    {%- for judge in judges %}
    union all
    select
        {{ rankmart.literal(judge.name) }} as judge_name,
        {{ rankmart.literal(judge.identity) }} as judge_identity,
        {{ judge.attempts }} as attempts,
        query_id,
        doc_id,
        turn,
        case
            when trim(query_text) <> '' and {{ rankmart.shown_document(judge, names) }} <> '' then {{ rankmart.sql_prompt(judge, names) }}
        end as prompt
    from described
    {%- endfor %}
),

keyed as (
    select
        prompts.*,
        {{ rankmart.md5('judge_identity || chr(31) || prompt') }} as cache_key
    from prompts
)

select
    judge_name,
    query_id,
    doc_id,
    turn,
    attempts,
    cache_key,
    cache_key is not null and row_number() over (partition by cache_key order by turn, judge_name) = 1 as is_first_use,
    prompt
from keyed
