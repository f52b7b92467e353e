{{ config(enabled=rankmart.feature_is_on('audit')) }}

select
    system_name,
    metric,
    estimate,
    ci_low,
    ci_high,
    audit_estimate,
    audit_ci_low,
    audit_ci_high,
    predicted_weight,
    n_audited,
    n_queries,
    reason,
    statistics_status,
    n_graded_pairs
from {{ ref('int_rankmart__corrected') }}
where statistic = 'mean' and dimension = 'all'
