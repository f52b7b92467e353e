select
    {{ rankmart.as_text("'delta'") }} as statistic,
    system_name,
    metric,
    query_id,
    delta as value,
    weight_share
from {{ ref('rankmart__reference_deltas') }}
