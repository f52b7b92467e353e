{{ config(enabled=rankmart.feature_is_on('judges')) }}
{%- set settings = rankmart.settings() %}
{#- The segments are checked before any money is spent. #}
-- depends_on: {{ ref('rankmart__query_segments') }}

with queries as (
    select * from {{ ref('rankmart__queries') }}
),

docs as (
    {{ rankmart.documents() }}
),

candidates as (
    select query_id, doc_id, best_rank, 0 as for_calibration from {{ ref('rankmart__pool') }}
    union all
    select query_id, doc_id, cast(null as integer) as best_rank, 0 as for_calibration from {{ ref('stg_rankmart__pairs') }}
    union all
    select query_id, doc_id, cast(null as integer) as best_rank, 1 as for_calibration from {{ ref('int_rankmart__gold') }}
    where {{ rankmart.literal(rankmart.calibrates(settings)) }}
),

wanted as (
    select
        query_id,
        doc_id,
        min(best_rank) as best_rank,
        min(for_calibration) = 1 as is_gold
    from candidates
    where {{ rankmart.literal(settings.judge | length > 0) }}
    group by query_id, doc_id
),

described as (
    select
        wanted.query_id,
        wanted.doc_id,
        wanted.best_rank,
        wanted.is_gold,
        queries.query_text,
        queries.language,
        docs.title,
        docs.text,
        docs.fields,
        row_number() over (
            partition by wanted.is_gold
            order by
                case when queries.query_text is null or docs.doc_id is null then 1 else 0 end,
                {{ rankmart.hash_number(rankmart.joined([settings.seed, 'wanted.query_id', 'wanted.doc_id'])) }}
        ) as lot
    from wanted
    inner join queries on wanted.query_id = queries.query_id
    left join docs on wanted.doc_id = docs.doc_id
)

select
    query_id,
    doc_id,
    best_rank,
    query_text,
    language,
    title,
    text,
    fields,
    {{ rankmart.md5(rankmart.joined(['query_text', 'language', 'title', 'text', 'fields'])) }} as content_hash
from described
{%- if settings.calibration_sample %}
where not is_gold or lot <= {{ settings.calibration_sample }}
{%- endif %}
