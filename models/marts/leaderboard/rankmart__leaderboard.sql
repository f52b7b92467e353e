{{ config(enabled=rankmart.feature_is_on('leaderboard')) }}

with pairs as (
    select * from {{ ref('rankmart__pair_comparisons') }}
),

both_ways as (
    select metric, system_name, other_name, delta, p_adjusted, verdict = 'worse' as is_worse from pairs
    union all
    select metric, other_name as system_name, system_name as other_name, 0 - delta as delta, p_adjusted, verdict = 'better' as is_worse
    from pairs
),

{#- The mean of a system that failed on or lacks too many queries is not comparable with the others. #}
evidence as (
    select system_name, metric, {{ rankmart.evidence_conditions() }}
    from {{ ref('rankmart__evidence') }}
    where statistic = 'mean' and dimension = 'all'
),

means as (
    select
        system_metrics.*,
        systems.system_order,
        systems.is_baseline,
        coalesce(evidence.has_enough_answers and evidence.has_enough_present, true) as is_comparable,
        case when metrics.higher_is_better then system_metrics.mean else -system_metrics.mean end as merit
    from (select * from {{ ref('rankmart__system_metrics') }}) as system_metrics
    inner join (select * from {{ ref('rankmart__systems') }}) as systems on system_metrics.system_name = systems.system_name
    inner join (select * from {{ ref('rankmart__metrics') }}) as metrics on system_metrics.metric = metrics.metric
    left join evidence on system_metrics.system_name = evidence.system_name and system_metrics.metric = evidence.metric
    where system_metrics.mean is not null
),

placed as (
    select
        means.*,
        row_number() over (partition by metric order by is_comparable desc, merit desc, system_order) as place
    from means
)

select
    placed.metric,
    cast(placed.place as integer) as place,
    placed.system_name,
    placed.mean,
    placed.ci_low,
    placed.ci_high,
    placed.n_queries,
    placed.is_baseline,
    best.system_name as best_name,
    both_ways.delta as delta_from_best,
    both_ways.p_adjusted,
    case when placed.is_comparable or not best.is_comparable then placed.place = 1 or not both_ways.is_worse end as is_tied_with_best,
    placed.raw_mean,
    {{ rankmart.evaluation_columns() }}
from placed
inner join placed as best on placed.metric = best.metric and best.place = 1
left join both_ways
    on placed.metric = both_ways.metric and placed.system_name = both_ways.system_name and best.system_name = both_ways.other_name
