{{ config(enabled=rankmart.feature_is_on('dashboard')) }}
-- depends_on: {{ ref('rankmart__history_inputs') }}

with members as (
    select * from {{ ref('rankmart__query_segments') }}
    where dimension <> 'all'
),

settings as (
    select * from {{ ref('rankmart__settings') }}
)

select
    settings.suite,
    settings.as_of_date,
    members.query_id,
    members.dimension,
    members.segment,
    settings.invocation_id as evaluation_id
from members
cross join settings
where {{ rankmart.literal(rankmart.settings().query_history_days > 0) }}
