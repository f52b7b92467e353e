{{ config(enabled=rankmart.feature_is_on('audit')) }}

with human as (
    select * from {{ ref('int_rankmart__audit_labels') }}
),

queries as (
    select * from {{ ref('rankmart__queries') }}
    where (select count(*) from human) > 0
),

pooled as (
    select distinct query_id, doc_id, label_source
    from {{ ref('rankmart__results') }}
    where query_id in (select query_id from queries)
),

counts as (
    select
        pooled.query_id,
        count(*) as n_pooled,
        {{ rankmart.count_where("pooled.label_source = 'gold'") }} as n_gold,
        count(*) - count(human.grade) as n_without_human_grade
    from pooled
    left join human on pooled.query_id = human.query_id and pooled.doc_id = human.doc_id
    group by pooled.query_id
),

drawn as (
    select
        queries.query_id,
        {#- `rankmart audit` takes the first queries in this order. #}
        cast(row_number() over (
            order by {{ rankmart.audit_draw(rankmart.settings().seed, 'queries.query_id') }}
        ) as bigint) as draw_order,
        coalesce(counts.n_pooled, 0) as n_pooled,
        coalesce(counts.n_gold, 0) as n_gold,
        coalesce(counts.n_without_human_grade, 0) as n_without_human_grade,
        labelled.query_id is not null as has_audit_labels
    from queries
    left join counts on queries.query_id = counts.query_id
    left join (select distinct query_id from human) as labelled on queries.query_id = labelled.query_id
),

reach as (
    select
        max(case when has_audit_labels then draw_order end) as last_audited,
        coalesce(min(case when not has_audit_labels and n_pooled > 0 then draw_order end), count(*) + 1) as first_left_out
    from drawn
)

select
    drawn.query_id,
    case
        when drawn.has_audit_labels and drawn.n_without_human_grade = 0 then 'complete'
        when drawn.has_audit_labels then 'partial'
        {#- A drawn query with no results had no row in the sheet, and is as audited as it can be. #}
        when drawn.draw_order < reach.last_audited and reach.last_audited < reach.first_left_out then 'complete'
        else 'not audited'
    end as status,
    drawn.draw_order,
    drawn.n_pooled,
    drawn.n_gold,
    drawn.n_without_human_grade
from drawn
cross join reach
