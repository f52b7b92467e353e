{{ config(enabled=rankmart.feature_is_on('fusion')) }}
{%- set settings = rankmart.settings() %}
{%- set metric = rankmart.primary_metric(rankmart.parse_metrics(settings.metric)) %}
{#- A metric with no cutoff, or one that passes over unlabelled results, may read a whole list. #}
{%- set depth = [metric.k, rankmart.pool_depth(settings)] | max if metric.get('k') and not metric.is_judged_only else 2147483647 %}
{%- set same_runs = 'partition by system_name, query_id, rank_' ~ rankmart.fusion_source_numbers() | join(' is null, rank_') ~ ' is null' %}
-- depends_on: {{ ref('rankmart__settings') }}

with lists as (
    select system_name, query_id from {{ ref('rankmart__lists') }}
    where n_results > 0
),

scored_inputs as (
    select
        inputs.*,
        row_number() over (
            partition by inputs.system_name, inputs.query_id order by {{ rankmart.byte_order('inputs.doc_id') }}
        ) as doc_order
    from (select * from {{ ref('stg_rankmart__fusion_inputs') }}) as inputs
    inner join lists on inputs.system_name = lists.system_name and inputs.query_id = lists.query_id
),

{#- Take the documents that the same runs returned. If enough of them lie above a document in every one of those runs,
    no variant can bring it to the top. Leaving such documents out saves most of the sorting. #}
placed as (
    select scored_inputs.*, row_number() over ({{ same_runs }} order by worst_rank) as place
    from scored_inputs
),

inputs as (
    select * from (
        select placed.*, min(case when place = {{ depth }} then worst_rank end) over ({{ same_runs }}) as last_rank from placed
    ) as bounded
    where best_rank <= coalesce(last_rank, best_rank)
),

variants as (
    select * from {{ ref('int_rankmart__fusion_variants') }}
),

ranked as (
    select
        variants.variant_number,
        inputs.query_id,
        inputs.doc_id,
        row_number() over (
            partition by variants.variant_number, inputs.query_id order by {{ rankmart.fused_score() }} desc, inputs.doc_order desc
        ) as rank
    from inputs
    inner join variants on inputs.system_name = variants.system_name
)

select variant_number, query_id, doc_id, cast(rank as integer) as rank
from ranked
where rank <= {{ depth }}
