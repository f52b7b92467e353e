{{ config(enabled=rankmart.feature_is_on('audit')) }}
{%- set field = rankmart.draw_field %}

with queries as (
    select audit_queries.*, {{ rankmart.share('n_gold', 'n_pooled') }} as gold_share
    from (select * from {{ ref('rankmart__audit_queries') }}) as audit_queries
    inner join (select * from {{ ref('rankmart__queries') }}) as scored on audit_queries.query_id = scored.query_id
    where scored.weight_share > 0 and n_pooled > 0
),

open_pairs as (
    select query_id, doc_id from {{ ref('rankmart__pool') }}
    where query_id in (select query_id from queries)
),

frames as (
    {{ rankmart.audit_frames('open_pairs') }}
),

units as (
    select
        pairs.round_number,
        pairs.unit,
        max(pairs.chance) as chance,
        max(pairs.draw) as draw,
        count(*) as n_pairs,
        count(gold.doc_id) as n_gold_pairs,
        max(queries.gold_share) as gold_share,
        max(queries.n_pooled - queries.n_gold) as n_open,
        max(queries.n_without_human_grade) as n_ungraded
    from (select * from {{ ref('rankmart__audit_pairs') }}) as pairs
    left join queries on pairs.query_id = queries.query_id
    left join (select * from {{ ref('int_rankmart__gold') }}) as gold on pairs.query_id = gold.query_id and pairs.doc_id = gold.doc_id
    where pairs.grade is not null and pairs.round_number is not null
    group by pairs.round_number, pairs.unit, pairs.query_id, case when pairs.unit = 'pair' then pairs.doc_id else '' end
),

rounds as (
    select
        round_number,
        unit,
        case when round_number = 0 then (select count(*) from queries) else max({{ field('n_drawn') }}) end as n_drawn,
        count(gold_share) as n_graded,
        cast(sum(n_pairs) as bigint) as n_graded_pairs,
        cast(sum(case when unit = 'query' then coalesce(n_ungraded, 0) else 0 end) as bigint) as n_ungraded_pairs,
        {#- A simple random sample that has grown was looked at once for each size. #}
        case when round_number = 0 then count(distinct coalesce(draw, '')) else 1 end as n_looks,
        sum(n_open) as n_open_pairs,
        sum(n_gold_pairs) as n_gold_pairs,
        avg(gold_share) as gold_share,
        {{ rankmart.exact_mean('chance') }} as mean_chance,
        max({{ field('n_needed_before') }}) as n_needed_before,
        max({{ field('frame') }}) as frame
    from units
    group by round_number, unit
),

checked as (
    select
        rounds.*,
        least({{ rankmart.share('n_graded', 'greatest(n_drawn, 1)') }}, 1) as graded_share,
        case
            {#- If audited results become gold labels, the labels look better on them than they are on the rest. #}
            when round_number > 0 and n_gold_pairs > 0.2 * n_graded_pairs then 'audit_leaked'
            when round_number = 0 and gold_share > 1e-9 + usual_gold_share + 3.5 * gold_spread
                * sqrt(greatest({{ rankmart.share('1', 'n_graded') }} - {{ rankmart.share('1', 'n_drawn') }}, 0)) then 'audit_leaked'
            when round_number > 0 and rounds.frame <> coalesce(frames.frame, '') then 'audit_outdated'
            when sum(n_graded) over (partition by rounds.unit order by round_number) - n_graded < 0.5 * n_needed_before
                then 'audit_round_missing'
            when sum(n_ungraded_pairs) over (partition by rounds.unit) > 0.25 * sum(n_open_pairs) over (partition by rounds.unit)
                then 'audit_unfinished'
            when sum(n_graded) over (partition by rounds.unit) < greatest(least(
                case when rounds.unit = 'pair' then 20 else {{ rankmart.fewest_audited_queries() }} end,
                case when round_number = 0 then n_drawn else frames.n_units end
            ), 1) or n_graded = 0 then 'audit_too_small'
        end as obstacle
    from rounds
    cross join (select avg(gold_share) as usual_gold_share, stddev_samp(gold_share) as gold_spread from queries) as usual
    left join frames on rounds.unit = frames.unit
),

{#- A round counts for more the more it graded, and for everything if it left nothing out. #}
weighed as (
    select
        checked.*,
        case when obstacle is null then n_graded / greatest(1 - mean_chance * graded_share, 1e-15) else 0 end as merit
    from checked
),

shared as (
    select weighed.*, coalesce(merit / nullif(sum(merit) over (partition by unit), 0), 0) as share
    from weighed
)

select
    round_number,
    unit,
    cast(case when round_number = 0 then n_graded else n_drawn end as bigint) as n_drawn,
    n_graded,
    n_graded_pairs,
    n_ungraded_pairs,
    cast(n_looks as bigint) as n_looks,
    {{ rankmart.as_text('obstacle') }} as obstacle,
    graded_share,
    share,
    sum(share) over (partition by unit order by round_number desc) - share as later_share
from shared
