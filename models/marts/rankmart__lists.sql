{%- set settings = rankmart.settings() %}
{%- set depth = settings.depth %}
-- depends_on: {{ ref('rankmart__settings') }}

with systems as (
    select * from {{ ref('rankmart__systems') }}
),

queries as (
    select query_id, rankmart_is_case_only from {{ ref('int_rankmart__population') }}
    where query_id in (select query_id from {{ ref('rankmart__queries') }})
),

answered as (
    select * from {{ ref('stg_rankmart__lists') }}
)

select
    systems.system_name,
    queries.query_id,
    case
        when answered.is_failed or (systems.is_eval and answered.n_results is null) then null
        {%- if settings.shared_queries %}
        when answered.query_id is null then null
        {%- endif %}
        else {{ 'least(coalesce(answered.n_results, 0), ' ~ depth ~ ')' if depth else 'coalesce(answered.n_results, 0)' }}
    end as n_results,
    coalesce(answered.is_failed, false) as is_failed,
    answered.latency_ms,
    answered.case_digest,
    answered.query_id is null as is_absent
from systems
cross join queries
left join answered
    on systems.system_name = answered.system_name and queries.query_id = answered.query_id
{#- An eval is not asked the other queries, and a run is not asked the cases of an eval. #}
where case when systems.is_eval then answered.query_id is not null else not queries.rankmart_is_case_only end
