{{ config(enabled=rankmart.feature_is_on('audit')) }}

select
    system_name, other_name as baseline_name, metric, estimate, ci_low, ci_high, audit_estimate, audit_ci_low, audit_ci_high,
    n_audited, n_queries, reason, p_value, p_adjusted, n_graded_pairs, labels_needed
from {{ ref('int_rankmart__corrected') }}
where statistic = 'delta'
