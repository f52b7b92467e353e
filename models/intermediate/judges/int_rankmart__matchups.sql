{{ config(enabled=rankmart.feature_is_on('judges')) }}

with lists as (
    select * from {{ ref('rankmart__lists') }}
    where n_results is not null and {{ rankmart.literal(rankmart.settings().pairwise_judge | length > 0) }}
),

contents as (
    select
        system_name,
        query_id,
        {{ rankmart.fingerprint(['rank', 'doc_id', 'title', 'text', 'fields']) }} as list_hash
    from {{ ref('int_rankmart__listed_docs') }}
    group by system_name, query_id
),

hashed as (
    select
        lists.system_name,
        lists.query_id,
        coalesce(contents.list_hash, 'empty') as list_hash
    from lists
    left join contents on lists.system_name = contents.system_name and lists.query_id = contents.query_id
),

queries as (
    select * from {{ ref('rankmart__queries') }}
),

settings as (
    select * from {{ ref('rankmart__settings') }}
)

select
    candidate.system_name,
    settings.baseline_name,
    candidate.query_id,
    queries.query_text,
    queries.language,
    candidate.list_hash = baseline.list_hash as is_identical,
    {{ rankmart.md5(rankmart.joined([
        'queries.query_text', 'queries.language', 'candidate.list_hash', 'baseline.list_hash',
    ])) }} as content_hash
from hashed as candidate
inner join settings on candidate.system_name <> settings.baseline_name
inner join hashed as baseline
    on settings.baseline_name = baseline.system_name and candidate.query_id = baseline.query_id
inner join queries on candidate.query_id = queries.query_id
