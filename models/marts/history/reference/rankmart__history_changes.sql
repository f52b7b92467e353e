{{ config(enabled=rankmart.feature_is_on('reference')) }}
-- depends_on: {{ ref('rankmart__history_inputs') }}

with settings as (
    select * from {{ ref('rankmart__settings') }}
),

queries as (
    select
        deltas.*,
        delta * weight_share / nullif({{ rankmart.exact_sum('weight_share', 'over (partition by system_name)') }}, 0) as contribution
    from (select * from {{ ref('rankmart__reference_deltas') }}) as deltas
    where metric in (select primary_metric from settings)
),

lists as (
    select lists.*
    from (select * from {{ ref('int_rankmart__reference_lists') }}) as lists
    inner join queries on lists.system_name = queries.system_name and lists.query_id = queries.query_id
    where queries.delta <> 0
),

top_results as (
    select * from {{ ref('int_rankmart__compared_results') }}
    where repeat_number = 1 and rank between 1 and (select pool_depth from settings)
),

either_side as (
    select lists.system_name, lists.query_id, doc_id, rank, cast(null as integer) as reference_rank
    from lists
    inner join top_results on lists.fingerprint = top_results.fingerprint and lists.query_id = top_results.query_id
    union all
    select lists.system_name, lists.query_id, doc_id, cast(null as integer) as rank, rank as reference_rank
    from lists
    inner join top_results on lists.reference_fingerprint = top_results.fingerprint and lists.query_id = top_results.query_id
),

moves as (
    select system_name, query_id, doc_id, max(rank) as rank, max(reference_rank) as reference_rank
    from either_side
    group by system_name, query_id, doc_id
    having coalesce(max(either_side.rank), 0) <> coalesce(max(either_side.reference_rank), 0)
),

labels as (
    select * from {{ ref('int_rankmart__compared_labels') }}
    where label_set = 'pool'
),

docs as (
    {{ rankmart.documents() }}
)

select
    settings.suite,
    settings.as_of_date,
    (select max(as_of_date) from {{ ref('int_rankmart__compared_inputs') }} where side = 'before') as reference_date,
    queries.system_name,
    queries.metric,
    queries.query_id,
    queries.query_text,
    queries.delta,
    queries.contribution,
    moves.doc_id,
    docs.title,
    {{ rankmart.as_text("case
        when moves.doc_id is null then null
        when moves.rank is null then 'left'
        when moves.reference_rank is null then 'entered'
        when moves.rank > moves.reference_rank then 'fell'
        else 'rose'
    end") }} as movement,
    cast(moves.reference_rank as integer) as reference_rank,
    cast(moves.rank as integer) as rank,
    labels.exact_grade as grade,
    settings.invocation_id as evaluation_id
from queries
cross join settings
left join moves on queries.system_name = moves.system_name and queries.query_id = moves.query_id
left join labels on moves.query_id = labels.query_id and moves.doc_id = labels.doc_id
left join docs on moves.doc_id = docs.doc_id
where queries.delta <> 0 and {{ rankmart.literal(rankmart.settings().query_history_days > 0) }}
