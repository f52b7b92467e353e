{{ config(enabled=rankmart.feature_is_on('query_history')) }}
-- depends_on: {{ ref('rankmart__history_inputs') }}

with query_metrics as (
    select * from {{ ref('rankmart__query_metrics') }}
),

query_deltas as (
    select system_name, metric, query_id, delta from {{ ref('rankmart__query_deltas') }}
    {%- if rankmart.feature_is_on('reference') %}
    {#- A single system's delta is from the reference date. #}
    union all
    select system_name, metric, query_id, delta from {{ ref('rankmart__reference_deltas') }}
    where (select count(*) from {{ ref('rankmart__systems') }}) = 1
    {%- endif %}
),

queries as (
    select * from {{ ref('rankmart__queries') }}
),

settings as (
    select * from {{ ref('rankmart__settings') }}
)

select
    settings.suite,
    settings.as_of_date,
    query_metrics.system_name,
    query_metrics.metric,
    query_metrics.query_id,
    query_metrics.value,
    query_deltas.delta,
    queries.weight,
    settings.invocation_id as evaluation_id
from query_metrics
inner join queries on query_metrics.query_id = queries.query_id
cross join settings
left join query_deltas
    on
        query_metrics.system_name = query_deltas.system_name
        and query_metrics.metric = query_deltas.metric
        and query_metrics.query_id = query_deltas.query_id
where {{ rankmart.literal(rankmart.settings().query_history_days > 0) }}
