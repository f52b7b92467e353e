{{ config(enabled=rankmart.feature_is_on('agreement')) }}
{%- set settings = rankmart.settings() %}

with checked as (
    select * from {{ ref('int_rankmart__checked_votes') }}
    where checked_on = 'gold'
),

labels as (
    select judge_name, 'gold' as label_source, query_id, doc_id, gold_grade as exact_grade from checked
    union all
    select judge_name, 'judge' as label_source, query_id, doc_id, judge_grade as exact_grade from checked
),

answered as (
    select * from {{ ref('rankmart__lists') }}
    where n_results is not null
),

lists as (
    select
        labelled.judge_name,
        labelled.label_source,
        answered.system_name,
        answered.query_id,
        answered.n_results
    from answered
    inner join (select distinct judge_name, label_source, query_id from labels) as labelled
        on answered.query_id = labelled.query_id
),

results as (
    select * from {{ ref('int_rankmart__results') }}
),

scale as (
    select threshold, max_grade from {{ ref('rankmart__settings') }}
),

query_values as (
    with {{ rankmart.score_lists(
        [rankmart.primary_metric(rankmart.parse_metrics(settings.metric))],
        settings.gain, settings.depth, settings.nothing_relevant, label_keys=['judge_name', 'label_source'],
    ) }}
),

queries as (
    select * from {{ ref('rankmart__queries') }}
),

weighted as (
    select
        query_values.judge_name,
        query_values.system_name,
        case when query_values.label_source = 'gold' then query_values.value end as under_gold,
        case when query_values.label_source = 'judge' then query_values.value end as under_judge,
        queries.weight_share
    from query_values
    inner join queries on query_values.query_id = queries.query_id
),

means as (
    select
        judge_name,
        system_name,
        {{ rankmart.weighted_mean('under_gold') }} as gold_mean,
        {{ rankmart.weighted_mean('under_judge') }} as judge_mean
    from weighted
    group by judge_name, system_name
),

{#- A system with more of these pairs among its results scores higher under any grades, even random ones. #}
covered as (
    select
        judges.judge_name,
        results.system_name,
        {{ rankmart.share('count(checked.doc_id)', 'count(*)') }} as checked_share
    from results
    inner join (select distinct judge_name, query_id from checked) as judges on results.query_id = judges.query_id
    left join checked on judges.judge_name = checked.judge_name and results.query_id = checked.query_id and results.doc_id = checked.doc_id
    where results.is_top
    group by judges.judge_name, results.system_name
),

rankings as (
    select means.*, covered.checked_share
    from means
    left join covered on means.judge_name = covered.judge_name and means.system_name = covered.system_name
)

{{ rankmart.python_input('rankings', ['judge_name', 'system_name', 'gold_mean', 'judge_mean', 'checked_share']) }}
