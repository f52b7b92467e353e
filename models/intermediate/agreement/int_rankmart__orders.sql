{%- set settings = rankmart.settings() %}

with checked as (
    select * from {{ ref('int_rankmart__checked_votes') }}
),

labels as (
    select 'g' || judge_name as label_set, query_id, doc_id, gold_grade as grade from checked
    union all
    select 'j' || judge_name as label_set, query_id, doc_id, judge_grade as grade from checked
),

answered as (
    select * from {{ ref('rankmart__lists') }}
    where n_results is not null
),

lists as (
    select
        labelled.label_set,
        answered.system_name,
        answered.query_id,
        answered.n_results
    from answered
    inner join (select distinct label_set, query_id from labels) as labelled on answered.query_id = labelled.query_id
),

results as (
    select * from {{ ref('stg_rankmart__results') }}
),

scale as (
    select threshold, max_grade from {{ ref('rankmart__settings') }}
),

query_values as (
    with {{ rankmart.score_lists(
        [rankmart.primary_metric(rankmart.parse_metrics(settings.metric))],
        settings.gain, settings.depth, settings.nothing_relevant, per_label_set=true,
    ) }}
),

queries as (
    select * from {{ ref('rankmart__queries') }}
),

weighted as (
    select
        substr(query_values.label_set, 2) as judge_name,
        query_values.system_name,
        case when substr(query_values.label_set, 1, 1) = 'g' then query_values.value end as under_gold,
        case when substr(query_values.label_set, 1, 1) = 'j' then query_values.value end as under_judge,
        queries.weight_share
    from query_values
    inner join queries on query_values.query_id = queries.query_id
)

select
    judge_name,
    system_name,
    {{ rankmart.weighted_mean('under_gold') }} as gold_mean,
    {{ rankmart.weighted_mean('under_judge') }} as judge_mean
from weighted
group by judge_name, system_name
