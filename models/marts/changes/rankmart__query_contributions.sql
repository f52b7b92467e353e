{{ config(enabled=rankmart.feature_is_on('changes')) }}

select
    system_name,
    baseline_name,
    metric,
    query_id,
    delta,
    contribution
from ({{ rankmart.query_contributions() }}) as contributions
