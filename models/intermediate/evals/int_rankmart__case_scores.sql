{{ config(enabled=rankmart.feature_is_on('evals')) }}

select
    system_name,
    query_id,
    scorer as metric,
    {{ rankmart.mean_of_repeats('value') }} as value,
    higher_is_better
from {{ ref('rankmart__scores') }}
group by system_name, query_id, scorer, higher_is_better
