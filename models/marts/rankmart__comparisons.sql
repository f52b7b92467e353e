with estimates as (
    select * from {{ ref('rankmart__estimates') }}
    where scope = 'whole' and statistic = 'delta'
),

outcomes as (
    select
        system_name,
        metric,
        {{ rankmart.count_where("outcome = 'win'") }} as wins,
        {{ rankmart.count_where("outcome = 'tie'") }} as ties,
        {{ rankmart.count_where("outcome = 'loss'") }} as losses
    from {{ ref('rankmart__query_deltas') }}
    group by system_name, metric
),

lists as (
    select * from {{ ref('rankmart__lists') }}
),

measured as (
    select * from {{ ref('rankmart__system_metrics') }}
),

candidates as (
    select distinct lists.system_name, settings.baseline_name
    from lists
    inner join (select * from {{ ref('rankmart__settings') }}) as settings on lists.system_name <> settings.baseline_name
    inner join lists as baseline on settings.baseline_name = baseline.system_name and lists.query_id = baseline.query_id
    where {{ rankmart.is_same_case('lists.case_digest', 'baseline.case_digest') }}
)

select
    candidates.system_name,
    candidates.baseline_name,
    own.metric,
    estimates.value as delta,
    estimates.ci_low,
    estimates.ci_high,
    estimates.p_value,
    estimates.p_adjusted,
    coalesce(outcomes.wins, 0) as wins,
    coalesce(outcomes.ties, 0) as ties,
    coalesce(outcomes.losses, 0) as losses,
    coalesce(estimates.n_queries, 0) as n_queries,
    estimates.verdict,
    coalesce(estimates.basis, 'labels') as verdict_basis,
    coalesce(estimates.test_method, own.test_method) as test_method,
    coalesce(estimates.equivalence, 'not shown') as equivalence,
    estimates.raw_value as raw_delta,
    estimates.human_low,
    estimates.human_high,
    estimates.open_because,
    {{ rankmart.evaluation_columns() }}
from candidates
inner join measured as own on candidates.system_name = own.system_name
inner join measured as theirs on candidates.baseline_name = theirs.system_name and own.metric = theirs.metric
left join estimates on candidates.system_name = estimates.system_name and own.metric = estimates.metric
left join outcomes on candidates.system_name = outcomes.system_name and own.metric = outcomes.metric
