with agreement as (
    {{ rankmart.current_rows(ref('int_rankmart__agreement'), ref('int_rankmart__agreement_fingerprint')) }}
)

select
    comparison,
    judge_name,
    other_name,
    language,
    statistic,
    value,
    ci_low,
    ci_high,
    n_pairs,
    reason
from agreement
