{{ config(enabled=rankmart.feature_is_on('unknowns')) }}

with comparisons as (
    select * from {{ ref('rankmart__comparisons') }}
),

ranges as (
    select * from {{ ref('int_rankmart__delta_ranges') }}
),

detection as (
    {{ rankmart.power_of_tests(
        '(select * from ' ~ ref('rankmart__estimates') ~ " where scope = 'whole')", 'system_name, metric', 'metric'
    ) }}
),

joined as (
    select
        comparisons.*,
        count(*) over (partition by comparisons.metric) as n_comparisons,
        ranges.delta_min,
        ranges.delta_max,
        ranges.delta_max - ranges.delta_min > 1e-9 as is_open,
        detection.critical_delta,
        detection.min_detectable_delta,
        detection.queries_needed
    from comparisons
    left join ranges
        on comparisons.verdict_basis = 'labels' and comparisons.system_name = ranges.system_name and comparisons.metric = ranges.metric
    left join detection on comparisons.system_name = detection.system_name and comparisons.metric = detection.metric
)

select
    system_name,
    baseline_name,
    metric,
    delta,
    delta_min,
    delta_max,
    is_open and delta_min < 0 and delta_max > 0 as sign_could_flip,
    is_open and case
        when coalesce(verdict, 'not established') = 'not established' then null
        when {{ rankmart.cannot_reach_alpha('n_queries', 'n_comparisons') }} then false
        {#- The critical delta is approximate, so it must not contradict the verdict as it stands. #}
        when verdict = 'no detectable difference'
            then greatest(delta_max, -delta_min) > greatest(critical_delta, abs(delta)) + 1e-9
        else least(sign(delta) * delta_min, sign(delta) * delta_max) < least(critical_delta, abs(delta)) + 1e-9
            and least(sign(delta) * delta_min, sign(delta) * delta_max) < abs(delta) - 1e-9
    end as verdict_could_flip,
    min_detectable_delta,
    {{ rankmart.as_double(rankmart.settings().target_delta) }} as target_delta,
    queries_needed,
    case
        when n_queries = 0 then 'no query has a value for both systems'
        when verdict_basis = 'audit' then 'the audit accounts for the unlabelled results, so there is no range'
        when delta_min is null then 'a range needs ndcg, dcg, precision, recall, f1, rbp, mrr or success, cut at the pool depth or above'
        when min_detectable_delta is null then 'the queries that differ are too few, or too alike, to tell what is detectable'
    end as reason
from joined
