{{ config(enabled=rankmart.feature_is_on('changes')) }}

with found as (
    select distinct query_id, doc_id from {{ ref('rankmart__results') }}
),

answered as (
    select distinct query_id from {{ ref('rankmart__lists') }}
    where n_results is not null
)

select
    labels.query_id,
    labels.doc_id,
    labels.grade,
    docs.title,
    docs.text
from (select * from {{ ref('rankmart__labels') }}) as labels
cross join (select * from {{ ref('rankmart__settings') }}) as settings
inner join answered on labels.query_id = answered.query_id
left join found on labels.query_id = found.query_id and labels.doc_id = found.doc_id
left join (select * from {{ ref('rankmart__docs') }}) as docs on labels.doc_id = docs.doc_id
where labels.exact_grade >= settings.threshold and found.doc_id is null
