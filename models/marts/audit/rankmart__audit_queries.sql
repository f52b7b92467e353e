{{ config(enabled=rankmart.feature_is_on('audit')) }}

with graded as (
    select * from {{ ref('rankmart__audit_pairs') }}
    where grade is not null
),

audited as (
    select distinct query_id from graded
    where unit = 'query' and round_number is not null
),

queries as (
    select * from {{ ref('rankmart__queries') }}
    where (select count(*) from graded) > 0
),

pooled as (
    select distinct query_id, doc_id, coalesce(label_source = 'gold', false) as is_gold
    from {{ ref('rankmart__results') }}
    where query_id in (select query_id from queries)
),

counts as (
    select
        queries.query_id,
        count(pooled.doc_id) as n_pooled,
        {{ rankmart.count_where('pooled.is_gold') }} as n_gold,
        {{ rankmart.count_where('not pooled.is_gold and graded.grade is null') }} as n_without_human_grade
    from queries
    left join pooled on queries.query_id = pooled.query_id
    left join graded on pooled.query_id = graded.query_id and pooled.doc_id = graded.doc_id
    group by queries.query_id
)

select
    counts.query_id,
    {{ rankmart.as_text(
        "case when audited.query_id is null then 'not audited' when n_without_human_grade = 0 then 'complete' else 'partial' end"
    ) }} as status,
    {#- `rankmart audit --size` takes the first queries in this order. #}
    cast(row_number() over (order by {{ rankmart.audit_draw(rankmart.settings().seed, 'counts.query_id') }}) as bigint) as draw_order,
    n_pooled,
    n_gold,
    n_without_human_grade
from counts
left join audited on counts.query_id = audited.query_id
