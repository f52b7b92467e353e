with systems as (
    select * from {{ ref('rankmart__systems') }}
),

queries as (
    select * from {{ ref('rankmart__queries') }}
),

lists as (
    select
        system_name,
        count(*) as n_queries,
        {{ rankmart.count_where('is_failed') }} as n_failed_queries,
        {{ rankmart.count_where('n_results = 0') }} as n_zero_result_queries,
        {{ rankmart.count_where('is_absent') }} as n_absent_queries,
        count(n_results) as n_known,
        {{ rankmart.weighted_mean('case when n_results = 0 then 1 when n_results > 0 then 0 end') }} as weighted_zero_result_rate
    from (select * from {{ ref('rankmart__lists') }}) as scored_lists
    inner join queries on scored_lists.query_id = queries.query_id
    group by system_name
),

answered as (
    select * from {{ ref('stg_rankmart__lists') }}
),

unscored as (
    select
        answered.system_name,
        count(*) as n_queries
    from answered
    left join queries on answered.query_id = queries.query_id
    where queries.query_id is null
    group by answered.system_name
),

results as (
    select
        system_name,
        count(*) as n_results,
        {{ rankmart.count_where("label_source = 'gold'") }} as n_gold,
        {{ rankmart.count_where("label_source = 'judge'") }} as n_judge,
        {{ rankmart.count_where('label_source is null') }} as n_unlabelled
    from {{ ref('rankmart__results') }}
    group by system_name
)

select
    systems.system_name,
    coalesce(lists.n_queries, 0) as n_queries,
    coalesce(lists.n_failed_queries, 0) as n_failed_queries,
    coalesce(lists.n_zero_result_queries, 0) as n_zero_result_queries,
    {{ rankmart.share('lists.n_zero_result_queries', 'lists.n_known') }} as zero_result_rate,
    coalesce(unscored.n_queries, 0) as n_unscored_queries,
    coalesce(results.n_results, 0) as n_results,
    coalesce(results.n_gold, 0) as n_gold,
    coalesce(results.n_judge, 0) as n_judge,
    coalesce(results.n_unlabelled, 0) as n_unlabelled,
    {{ rankmart.share('results.n_gold', 'results.n_results') }} as gold_share,
    {{ rankmart.share('results.n_judge', 'results.n_results') }} as judge_share,
    {{ rankmart.share('results.n_unlabelled', 'results.n_results') }} as unlabelled_share,
    {{ rankmart.share('results.n_gold + results.n_judge', 'results.n_results') }} as coverage,
    coalesce(lists.n_absent_queries, 0) as n_absent_queries,
    lists.weighted_zero_result_rate,
    {{ rankmart.evaluation_columns() }}
from systems
left join lists on systems.system_name = lists.system_name
left join unscored on systems.system_name = unscored.system_name
left join results on systems.system_name = results.system_name
