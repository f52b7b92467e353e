{{ config(enabled=rankmart.feature_is_on('agreement')) }}
{%- set caution = rankmart.caution %}

with judges as (
    select *, max(n_pairs) over () as n_most from {{ ref('rankmart__judge_scorecard') }}
),

checked as (
    select count(distinct query_id) as n_queries from {{ ref('int_rankmart__checked_votes') }}
    where is_preferred
),

disputed as (
    select distinct query_id, doc_id from {{ ref('rankmart__disputes') }}
    where not is_settled and query_id in (select query_id from {{ ref('rankmart__queries') }})
),

raters as (
    select n_pairs, value as alpha, (select count(*) from disputed) as n_disputed from {{ ref('rankmart__agreement') }}
    where comparison = 'raters' and language = 'all' and statistic = 'alpha_ordinal'
)

select {{ caution('few_checked_queries') }} from checked
where n_queries between 1 and 19
union all
select {{ caution('uneven_scorecard') }} from judges
where not is_panel and n_pairs between 1 and 0.8 * n_most
union all
select {{ caution('rater_disputes') }} from raters
where n_disputed > 0 and alpha is null
union all
select {{ caution('rater_disputes/alpha') }} from raters
where n_disputed > 0 and alpha is not null
