{{ config(enabled=rankmart.feature_is_on('evals'), tags=['rankmart_rules']) }}

{#- A case has a value when one repeat does, so the count of cases alone says too little. #}
select
    cases.system_name,
    metrics.metric,
    count(*) as n_repeats,
    {{ rankmart.count_where("cases.status = 'failed' or (metrics.family <> 'scorer' and cases.n_results is null)") }} as n_failed,
    {{ rankmart.count_where("cases.status <> 'failed' and scores.scorer is not null and scores.value is null") }} as n_unscored
from (select * from {{ ref('rankmart__cases') }}) as cases
cross join (select * from {{ ref('rankmart__metrics') }}) as metrics
left join (select * from {{ ref('rankmart__scores') }}) as scores
    on
        cases.system_name = scores.system_name and cases.query_id = scores.query_id
        and cases.repeat_number = scores.repeat_number and metrics.metric = scores.scorer
group by cases.system_name, metrics.metric
