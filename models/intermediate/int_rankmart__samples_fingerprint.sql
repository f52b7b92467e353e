select
    {{ rankmart.settings().seed }} as seed,
    {{ rankmart.fingerprint([
        'statistic', 'system_name', 'metric', 'query_id', 'value', 'weight_share', rankmart.settings().seed,
    ]) }} as fingerprint
from {{ ref('int_rankmart__samples') }}
