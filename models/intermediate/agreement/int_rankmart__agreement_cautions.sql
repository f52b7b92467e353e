{{ config(enabled=rankmart.feature_is_on('agreement')) }}
{%- set text = rankmart.as_text %}

with judges as (
    select *, max(n_pairs) over () as n_most from {{ ref('rankmart__judge_scorecard') }}
),

cautions as (
    select
        'chance_judge' as code, 'warning' as severity,
        'The judge ' || judge_name || ' has not been shown to beat chance: its kappa with '
        || case checked_on when 'audit' then 'the audit' else 'gold' end
        || ' is '
        || {{ rankmart.decimal_text('kappa') }} || ' on ' || {{ text('n_pairs') }} || ' pairs, and its labels count.'
        || ' Check it on more gold, or use another.' as message
    from judges
    where not is_panel and coalesce(kappa_ci_low, kappa) <= 0 and (select max(n_judge) from {{ ref('rankmart__coverage') }}) > 0

    union all
    select
        'few_checked_queries', 'warning',
        'The judges were checked on human grades from only ' || {{ text('count(distinct query_id)') }}
        || ' queries, so the intervals of their scorecard are too narrow. Add grades on more.'
    from {{ ref('int_rankmart__checked_votes') }}
    where is_preferred
    having count(distinct query_id) between 1 and 19

    union all
    select
        'uneven_scorecard', 'note',
        'The judge ' || judge_name || ' was checked on ' || {{ text('n_pairs') }} || ' pairs and another on ' || {{ text('n_most') }}
        || ', so their rows are not comparable. rankmart__agreement compares them on the pairs that they share.'
    from judges
    where not is_panel and n_pairs between 1 and 0.8 * n_most

    union all
    select
        'rater_disputes', 'note',
        'The raters differ on ' || {{ text('n_disputed') }} || ' of the ' || {{ text('n_pairs') }} || ' pairs that several of them graded'
        || coalesce(', at an ordinal alpha of ' || {{ rankmart.decimal_text('value') }}, '') || '. rankmart__disputes lists them.'
    from (select * from {{ ref('rankmart__agreement') }}
        where comparison = 'raters' and language = 'all' and statistic = 'alpha_ordinal') as alpha
    cross join (
        select count(*) as n_disputed
        from (
            select distinct query_id, doc_id from {{ ref('rankmart__disputes') }}
            where not is_settled and query_id in (select query_id from {{ ref('rankmart__queries') }})
        ) as pairs
    ) as disputes
    where n_disputed > 0
)

select code, severity, {{ text('null') }} as system_name, message
from cautions
