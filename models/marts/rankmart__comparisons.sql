{%- set samples, resampled = ref('int_rankmart__samples'), rankmart.python_output('int_rankmart__resampled') %}

with deltas as (
    select system_name, metric, {{ rankmart.weighted_mean('value') }} as delta, count(*) as n_queries
    from {{ ref('int_rankmart__samples') }}
    where statistic = 'delta'
    group by system_name, metric
),

tests as (
    {{ rankmart.results_of_tests(samples, resampled, 'system_name, metric', 'metric', 'delta') }}
),

corrected as (
    select * from ({{ rankmart.corrected_rows() }}) as audited
    where statistic = 'delta' and dimension = 'all' and estimate is not null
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
    select system_name, metric from {{ ref('rankmart__system_metrics') }}
),

metrics as (
    select * from {{ ref('rankmart__metrics') }}
),

settings as (
    select * from {{ ref('rankmart__settings') }}
),

candidates as (
    select distinct lists.system_name
    from lists
    inner join settings on lists.system_name <> settings.baseline_name
    inner join lists as baseline on settings.baseline_name = baseline.system_name and lists.query_id = baseline.query_id
    where {{ rankmart.is_same_case('lists.case_digest', 'baseline.case_digest') }}
)

select
    candidates.system_name,
    settings.baseline_name,
    metrics.metric,
    deltas.delta,
    tests.ci_low,
    tests.ci_high,
    tests.p_value,
    tests.p_adjusted,
    coalesce(outcomes.wins, 0) as wins,
    coalesce(outcomes.ties, 0) as ties,
    coalesce(outcomes.losses, 0) as losses,
    coalesce(deltas.n_queries, 0) as n_queries,
    {{ rankmart.verdict(
        'coalesce(corrected.estimate, deltas.delta)', 'coalesce(corrected.p_adjusted, tests.p_adjusted)', 'metrics.higher_is_better'
    ) }} as verdict,
    {{ rankmart.as_text("case when corrected.estimate is null then 'labels' else 'audit' end") }} as verdict_basis,
    {{ rankmart.method_of_test(samples, resampled) }} as test_method,
    {{ rankmart.equivalence(
        'case when corrected.estimate is null then tests.ci_low else corrected.ci_low end',
        'case when corrected.estimate is null then tests.ci_high else corrected.ci_high end',
        'outcomes.wins + outcomes.losses', 'deltas.n_queries', 'metrics.higher_is_better',
    ) }} as equivalence
from candidates
cross join metrics
cross join settings
inner join measured as own on candidates.system_name = own.system_name and metrics.metric = own.metric
inner join measured as theirs on settings.baseline_name = theirs.system_name and metrics.metric = theirs.metric
left join deltas on candidates.system_name = deltas.system_name and metrics.metric = deltas.metric
left join tests on candidates.system_name = tests.system_name and metrics.metric = tests.metric
left join corrected on candidates.system_name = corrected.system_name and metrics.metric = corrected.metric
left join outcomes on candidates.system_name = outcomes.system_name and metrics.metric = outcomes.metric
