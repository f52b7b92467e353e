{%- do rankmart.check_some_query_is_scored() %}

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
),

best as (
    {%- if rankmart.feature_is_on('judges') %}
    {{ rankmart.with_judge_error(ref('int_rankmart__label_weights'), 'select * from ' ~ ref('int_rankmart__judged_values')) }}
    {%- else %}
    select * from observations
    {%- endif %}
)

select best.*, lists.case_digest
from best
left join (select * from {{ ref('rankmart__lists') }} where case_digest is not null) as lists
    on best.system_name = lists.system_name and best.query_id = lists.query_id
