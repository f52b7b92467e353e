{#- Selects the rows of rankmart__query_deltas with weight_share, and with each query's part of its system's delta. -#}
{% macro query_contributions() %}
    select
        query_deltas.*,
        queries.weight_share,
        query_deltas.delta * queries.weight_share
        / nullif({{ rankmart.exact_sum('queries.weight_share', 'over (partition by query_deltas.system_name, query_deltas.metric)') }}, 0) as contribution
    from (select * from {{ ref('rankmart__query_deltas') }}) as query_deltas
    inner join (select * from {{ ref('rankmart__queries') }}) as queries on query_deltas.query_id = queries.query_id
{% endmacro %}


{#- Starts a WITH clause. `pairs` has each query on which a system's list and the baseline's are both known.
    `paired_results` has each document in the top of either, with its two ranks. -#}
{% macro paired_results() %}
results as (
    select * from {{ ref('rankmart__results') }}
),

known_lists as (
    select * from {{ ref('rankmart__lists') }}
    where n_results is not null
),

pairs as (
    select own.system_name, theirs.system_name as baseline_name, own.query_id
    from known_lists as own
    inner join (select * from {{ ref('rankmart__settings') }}) as settings on own.system_name <> settings.baseline_name
    inner join known_lists as theirs on settings.baseline_name = theirs.system_name and own.query_id = theirs.query_id
    where {{ rankmart.is_same_case('own.case_digest', 'theirs.case_digest') }}
),

either_side as (
    {%- for name, rank, baseline_rank in [('system_name', 'results.rank', 'null'), ('baseline_name', 'null', 'results.rank')] %}
    {{ 'union all' if not loop.first }}
    select
        pairs.*,
        results.doc_id,
        results.grade,
        results.label_source,
        cast({{ rank }} as integer) as rank,
        cast({{ baseline_rank }} as integer) as baseline_rank
    from pairs
    inner join results on pairs.{{ name }} = results.system_name and pairs.query_id = results.query_id
    {%- endfor %}
),

paired_results as (
    select system_name, baseline_name, query_id, doc_id, grade, label_source, max(rank) as rank, max(baseline_rank) as baseline_rank
    from either_side
    group by system_name, baseline_name, query_id, doc_id, grade, label_source
)
{% endmacro %}
