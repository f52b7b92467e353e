select system_name, delta, p_value
from {{ ref('rankmart', 'rankmart__comparisons') }}
where metric = 'mrr'
