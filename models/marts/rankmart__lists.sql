{%- set depth = rankmart.settings().depth %}
-- depends_on: {{ ref('rankmart__settings') }}

with systems as (
    select * from {{ ref('rankmart__systems') }}
),

queries as (
    select * from {{ ref('rankmart__queries') }}
),

answered as (
    select * from {{ ref('stg_rankmart__lists') }}
)

select
    systems.system_name,
    queries.query_id,
    case
        when answered.is_failed then null
        else {{ 'least(coalesce(answered.n_results, 0), ' ~ depth ~ ')' if depth else 'coalesce(answered.n_results, 0)' }}
    end as n_results,
    coalesce(answered.is_failed, false) as is_failed,
    answered.latency_ms
from systems
cross join queries
left join answered
    on systems.system_name = answered.system_name and queries.query_id = answered.query_id
