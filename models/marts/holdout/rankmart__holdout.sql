{{ config(enabled=rankmart.feature_is_on('holdout')) }}

with deltas as (
    select
        query_deltas.system_name,
        query_deltas.baseline_name,
        query_deltas.metric,
        query_deltas.delta as value,
        queries.weight_share,
        {{ rankmart.is_held_out('queries.query_id') }} as is_held_out
    from (select * from {{ ref('rankmart__query_deltas') }}) as query_deltas
    inner join (select * from {{ ref('rankmart__queries') }}) as queries on query_deltas.query_id = queries.query_id
    where {{ rankmart.literal(rankmart.settings().holdout is not none) }}
),

selection as (
    select system_name, baseline_name, metric, {{ rankmart.weighted_mean('value') }} as delta, count(*) as n_queries
    from deltas
    where not is_held_out
    group by system_name, baseline_name, metric
),

candidates as (
    select
        selection.system_name,
        row_number() over (
            order by case when metrics.higher_is_better then selection.delta else -selection.delta end desc, systems.system_order
        ) as place
    from selection
    inner join (select * from {{ ref('rankmart__metrics') }}) as metrics on selection.metric = metrics.metric
    inner join (select * from {{ ref('rankmart__systems') }}) as systems on selection.system_name = systems.system_name
    where metrics.is_primary and selection.delta is not null
),

held_out as (
    select * from deltas
    where is_held_out and system_name in (select system_name from candidates where place = 1)
),

{{ rankmart.tested_deltas('held_out', 'metric') }}

select
    selection.system_name,
    selection.baseline_name,
    selection.metric,
    selection.delta as selection_delta,
    selection.n_queries as n_selection_queries,
    tested_deltas.delta,
    tested_deltas.ci_low,
    tested_deltas.ci_high,
    tested_deltas.p_value,
    coalesce(tested_deltas.n_queries, 0) as n_queries,
    tested_deltas.verdict,
    tested_deltas.equivalence
from selection
inner join candidates on selection.system_name = candidates.system_name and candidates.place = 1
left join tested_deltas on selection.metric = tested_deltas.metric
