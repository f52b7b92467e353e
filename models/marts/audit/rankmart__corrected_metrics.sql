{{ config(enabled=rankmart.feature_is_on('audit')) }}

select
    system_name, metric, estimate, ci_low, ci_high, audit_estimate, audit_ci_low, audit_ci_high,
    n_audited, n_queries, reason, n_graded_pairs
from {{ ref('int_rankmart__corrected') }}
where statistic = 'mean'
