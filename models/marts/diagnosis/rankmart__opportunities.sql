{{ config(enabled=rankmart.feature_is_on('diagnosis')) }}

with placed as (
    select
        stakes.*,
        row_number() over (
            partition by system_name order by floor(0.5 + 1e12 * loss_share) desc, {{ rankmart.byte_order('query_id') }}
        ) as place
    from (select * from {{ ref('int_rankmart__stakes') }}) as stakes
    where loss_share > 0
)

select
    placed.system_name,
    cast(placed.place as integer) as place,
    placed.query_id,
    queries.query_text,
    placed.cause,
    placed.is_unsure,
    placed.value,
    placed.loss,
    {{ rankmart.as_double('placed.stake') }} as stake,
    placed.loss_share,
    placed.doc_id,
    coalesce(nullif(docs.title, ''), substr(docs.text, 1, 120)) as title,
    placed.doc_grade,
    placed.doc_rank
from placed
inner join (select * from {{ ref('rankmart__queries') }}) as queries on placed.query_id = queries.query_id
left join (select * from {{ ref('rankmart__docs') }}) as docs on placed.doc_id = docs.doc_id
where placed.place <= 50
