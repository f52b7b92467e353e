{{ config(enabled=rankmart.feature_is_on('judges')) }}
{%- set settings = rankmart.settings() %}
{%- set n_examples = (modules.re.findall(',\\s*examples\\s*=\\s*([0-9]+)', settings.judge | join(' ')) | map('int') | list + [0]) | max %}
{#- The segments are checked before any money is spent. #}
-- depends_on: {{ ref('rankmart__query_segments') }}

with queries as (
    select * from {{ ref('rankmart__queries') }}
),

docs as (
    {{ rankmart.documents(for_judging=true) }}
),

gold as (
    select * from {{ ref('int_rankmart__gold') }}
),

{#- The grades take turns. A hash picks within each, so that more gold seldom changes the choice. #}
examples as (
    select query_id, doc_id, grade, row_number() over (order by turn, grade desc) as example_number
    from (
        select
            gold.query_id,
            gold.doc_id,
            least(greatest(gold.grade, 0), 3) as grade,
            row_number() over (
                partition by least(greatest(gold.grade, 0), 3)
                order by {{ rankmart.hash_number(rankmart.joined(["'example'", 'gold.query_id', 'gold.doc_id'])) }}
            ) as turn
        from gold
        inner join queries on gold.query_id = queries.query_id
        inner join docs on gold.doc_id = docs.doc_id
        where {{ n_examples }} > 0 and queries.query_text <> '' and coalesce(docs.title, docs.text, docs.fields) <> ''
    ) as lots
),

candidates as (
    select query_id, doc_id, cast(null as integer) as best_rank, 1 as for_calibration from examples
    where example_number <= {{ n_examples }}
    union all
    select query_id, doc_id, best_rank, 0 as for_calibration from {{ ref('rankmart__pool') }}
    union all
    select query_id, doc_id, cast(null as integer) as best_rank, 0 as for_calibration from {{ ref('stg_rankmart__pairs') }}
    union all
    select query_id, doc_id, cast(null as integer) as best_rank, 1 as for_calibration from gold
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
        examples.grade as gold_grade,
        examples.example_number,
        queries.query_text,
        queries.language,
        docs.title,
        docs.text,
        docs.fields,
        row_number() over (
            partition by wanted.is_gold, examples.example_number
            order by
                case when queries.query_text is null or docs.doc_id is null then 1 else 0 end,
                {{ rankmart.hash_number(rankmart.joined([settings.seed, 'wanted.query_id', 'wanted.doc_id'])) }}
        ) as draw_order
    from wanted
    inner join queries on wanted.query_id = queries.query_id
    left join docs on wanted.doc_id = docs.doc_id
    left join examples on wanted.query_id = examples.query_id and wanted.doc_id = examples.doc_id
        and examples.example_number <= {{ n_examples }}
)

select
    query_id,
    doc_id,
    best_rank,
    is_gold,
    gold_grade,
    example_number,
    query_text,
    language,
    title,
    text,
    fields,
    {{ rankmart.md5(rankmart.joined(['query_text', 'language', 'title', 'text', 'fields'])) }} as content_hash
from described
{%- if settings.calibration_sample %}
where not is_gold or draw_order <= {{ settings.calibration_sample }}
{%- endif %}
