{{ config(enabled=rankmart.feature_is_on('changes')) }}

select
    system_name,
    baseline_name,
    {{ rankmart.weighted_mean('jaccard') }} as jaccard,
    {{ rankmart.weighted_mean('rbo') }} as rbo,
    {{ rankmart.count_where('is_changed') }} as n_changed,
    count(*) as n_queries
from (select * from {{ ref('rankmart__query_overlap') }}) as query_overlap
inner join (select * from {{ ref('rankmart__queries') }}) as queries on query_overlap.query_id = queries.query_id
group by system_name, baseline_name
