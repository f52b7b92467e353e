{{ config(enabled=rankmart.feature_is_on('clicks')) }}
-- depends_on: {{ ref('rankmart__history_inputs') }}

select
    settings.suite,
    settings.as_of_date,
    settings.invocation_id as evaluation_id,
    online.system_name,
    online.measure,
    online.value,
    online.ci_low,
    online.ci_high,
    online.standard_error,
    online.n_searches
from (select * from {{ ref('rankmart__online_metrics') }} where time_period = 'all') as online
cross join (select * from {{ ref('rankmart__settings') }}) as settings
where {{ rankmart.is_not_kept_yet('rankmart__history_online', 'evaluation_id', 'settings.invocation_id') }}
