{{ config(enabled=rankmart.feature_is_on('holdout')) }}

with deltas as (
    select * from {{ ref('rankmart__estimates') }}
    where statistic = 'delta'
),

candidates as (
    select
        deltas.system_name,
        row_number() over (
            order by case when metrics.higher_is_better then deltas.value else -deltas.value end desc, systems.system_order
        ) as place
    from deltas
    inner join (select * from {{ ref('rankmart__metrics') }}) as metrics on deltas.metric = metrics.metric
    inner join (select * from {{ ref('rankmart__systems') }}) as systems on deltas.system_name = systems.system_name
    where deltas.scope = 'selection' and metrics.is_primary and deltas.value is not null
)

select
    selection.system_name,
    selection.other_name as baseline_name,
    selection.metric,
    selection.value as selection_delta,
    selection.n_queries as n_selection_queries,
    held_out.value as delta,
    held_out.ci_low,
    held_out.ci_high,
    held_out.p_value,
    coalesce(held_out.n_queries, 0) as n_queries,
    held_out.verdict,
    held_out.equivalence,
    held_out.raw_value as raw_delta
from deltas as selection
inner join candidates on selection.system_name = candidates.system_name and candidates.place = 1
left join deltas as held_out
    on held_out.scope = 'held out' and selection.system_name = held_out.system_name and selection.metric = held_out.metric
where selection.scope = 'selection'
