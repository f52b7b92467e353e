with queries as (
    select * from {{ ref('rankmart__queries') }}
),

query_values as (
    select 'mean' as statistic, system_name, metric, query_id, value
    from {{ ref('rankmart__query_metrics') }}
    union all
    select 'delta' as statistic, system_name, metric, query_id, delta as value
    from {{ ref('rankmart__query_deltas') }}
),

samples as (
    select query_values.*, queries.weight_share
    from query_values
    inner join queries on query_values.query_id = queries.query_id
),

{{ rankmart.resampling_input(['statistic', 'system_name', 'metric']) }}
