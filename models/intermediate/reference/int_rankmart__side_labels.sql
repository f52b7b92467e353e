with sides as (
    select * from {{ ref('int_rankmart__sides') }}
),

kept as (
    select * from {{ ref('rankmart__history_labels') }}
),

own as (
    select
        sides.side,
        kept.query_id,
        kept.doc_id,
        kept.grade,
        row_number() over (
            partition by kept.query_id, kept.doc_id
            order by case when kept.label_source = 'gold' then 0 else 1 end, sides.side
        ) as preference
    from kept
    inner join sides on kept.fingerprint = sides.fingerprint and sides.input_kind = 'merged labels'
)

select side as label_set, query_id, doc_id, grade from own
union all
select 'pool' as label_set, query_id, doc_id, grade from own
where preference = 1
