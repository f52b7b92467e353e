with evaluations as (
    {{ rankmart.rows_so_far('rankmart__evaluations') }}
),

history as (
    {{ rankmart.rows_so_far('rankmart__history') }}
),

latest as (
    select evaluations.*, max(evaluation_number) over (partition by suite, as_of_date) as latest_number
    from evaluations
    where not is_imported
)

select
    latest.suite,
    latest.as_of_date,
    history.system_name,
    history.metric,
    history.dimension,
    history.segment,
    history.mean,
    history.ci_low,
    history.ci_high,
    history.n_queries,
    latest.baseline_name,
    history.delta,
    history.delta_ci_low,
    history.delta_ci_high,
    history.p_adjusted,
    history.test_method,
    history.coverage,
    latest.evaluation_id,
    latest.evaluated_at,
    history.basis,
    history.raw_mean,
    history.raw_delta,
    history.verdict,
    history.reference_date,
    history.label_delta,
    history.mix_delta
from latest
inner join history on latest.evaluation_id = history.evaluation_id
where latest.evaluation_number = latest.latest_number
