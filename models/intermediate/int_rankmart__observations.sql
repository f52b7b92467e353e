with label_values as (
    select query_metrics.*, queries.weight_share
    from (select * from {{ ref('rankmart__query_metrics') }}) as query_metrics
    inner join (select * from {{ ref('rankmart__queries') }}) as queries on query_metrics.query_id = queries.query_id
),

scale as (
    select max_grade from {{ ref('rankmart__settings') }}
),

observations as (
    {{ rankmart.observations('select * from ' ~ ref('int_rankmart__audited_values') if rankmart.feature_is_on('audit')) }}
)

select observations.*, lists.case_digest
from observations
left join (select * from {{ ref('rankmart__lists') }} where case_digest is not null) as lists
    on observations.system_name = lists.system_name and observations.query_id = lists.query_id
