{{ config(enabled=rankmart.feature_is_on('audit')) }}
{%- set caution = rankmart.caution %}

with rounds as (
    select * from {{ ref('rankmart__audit_rounds') }}
),

queries as (
    select * from {{ ref('rankmart__audit_queries') }}
    where n_pooled > 0
),

totals as (
    select
        unit,
        max(round_number) as last_round,
        cast(sum(n_drawn) as bigint) as n_drawn,
        cast(sum(n_graded) as bigint) as n_graded,
        cast(sum(n_drawn - n_graded) as bigint) as n_ungraded,
        cast(sum(n_ungraded_pairs) as bigint) as n_ungraded_pairs
    from rounds
    where obstacle is null
    group by unit
),

corrected as (
    select * from {{ ref('int_rankmart__corrected') }}
),

deltas as (
    select * from corrected
    where statistic = 'delta' and metric in (select primary_metric from {{ ref('rankmart__settings') }})
),

passed_over as (
    select count(*) as n_pairs from {{ ref('rankmart__audit_pairs') }}
    where round_number is null
)

select {{ caution('audit_partial') }} from totals where n_ungraded_pairs > 0
union all
select {{ caution('audit_partial/drawn') }} from totals where n_ungraded > 0
union all
select {{ caution('audit_small') }} from totals
where n_graded < case unit when 'pair' then 100 else 20 end and (select sum(n_without_human_grade) from queries) > n_ungraded_pairs
union all
select {{ caution('audit_not_our_draw') }} from totals
where
    unit = 'query' and last_round = 0
    and (select max(draw_order) from queries where status <> 'not audited')
    > (select min(draw_order) from queries where status = 'not audited')
union all
select {{ caution('audit_not_our_draw/pairs') }} from passed_over where n_pairs > 0
union all
select {{ caution('audit_open') }} from deltas where labels_needed is not null
union all
select {{ caution('audit_open/hopeless') }} from deltas
where labels_needed is null and p_adjusted > {{ rankmart.as_double(rankmart.settings().alpha) }}
{%- for code in rankmart.audit_obstacles() %}
union all
select distinct {{ caution(code) }} from corrected where obstacle = '{{ code }}'
{%- endfor %}
