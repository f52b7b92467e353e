{{ config(enabled=rankmart.feature_is_on('agreement')) }}

with agreement as (
    {{ rankmart.current_rows(
        rankmart.python_output('int_rankmart__agreement'), [ref('int_rankmart__ratings'), ref('int_rankmart__system_rankings')]
    ) }}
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
