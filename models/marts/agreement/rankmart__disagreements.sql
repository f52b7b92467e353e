{{ config(enabled=rankmart.feature_is_on('agreement')) }}

with checked as (
    select * from {{ ref('int_rankmart__checked_votes') }}
    where judge_grade <> gold_grade and is_preferred
),

docs as (
    {{ rankmart.documents() }}
),

votes as (
    {%- if rankmart.feature_is_on('judges') %}
    select judge_name, query_id, doc_id, reason from {{ ref('rankmart__votes') }}
    {%- else %}
    {{ rankmart.literal_rows({'judge_name': 'string', 'query_id': 'string', 'doc_id': 'string', 'reason': 'string'}) }}
    {%- endif %}
)

select
    checked.judge_name,
    {#- Equal errors are ordered by a hash, so that the top of the list is not all from one query. #}
    cast(row_number() over (
        partition by checked.judge_name
        order by abs(checked.judge_grade - checked.gold_grade) desc,
            {{ rankmart.hash_number(rankmart.joined(['checked.query_id', 'checked.doc_id'])) }}
    ) as bigint) as place,
    checked.query_id,
    checked.doc_id,
    checked.gold_grade,
    checked.judge_grade,
    queries.query_text,
    docs.title,
    docs.text,
    docs.fields,
    votes.reason
from checked
inner join (select * from {{ ref('rankmart__queries') }}) as queries on checked.query_id = queries.query_id
left join docs on checked.doc_id = docs.doc_id
left join votes on checked.judge_name = votes.judge_name and checked.query_id = votes.query_id and checked.doc_id = votes.doc_id
