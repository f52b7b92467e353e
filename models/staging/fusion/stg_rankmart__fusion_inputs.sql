{{ config(enabled=rankmart.feature_is_on('fusion')) }}
{%- set one_list = 'partition by system_name, source_number, query_id' %}

with sources as (
    {{ rankmart.fusion_sources() }}
),

results as (
    select
        sources.system_name,
        sources.source_number,
        given.query_id,
        given.doc_id,
        given.rank,
        case when given.score between -1e300 and 1e300 then given.score end as score
    from ({{ rankmart.given_results('rank is not null' if rankmart.fusions() else '1 = 0') }}) as given
    inner join sources on given.system_name = sources.source_name
    where given.rank <= coalesce(sources.depth, given.rank)
),

ranges as (
    select
        results.*,
        min(score) over ({{ one_list }}) as lowest,
        max(score) over ({{ one_list }}) as highest,
        {#- A run may have only ranks, or distances that rise down the list. Such scores cannot be added up. #}
        score is not null and score <= coalesce(lag(score) over ({{ one_list }} order by rank), score) as has_usable_score
    from results
),

scaled as (
    select ranges.*, coalesce((score - lowest) / nullif(highest - lowest, 0), 0) as minmax
    from ranges
),

{#- Scaling does not change a z-score, and it keeps the squares small. #}
spreads as (
    select
        system_name,
        source_number,
        query_id,
        {{ rankmart.exact_mean('minmax') }} as mean,
        sqrt(greatest({{ rankmart.covariance('minmax', 'minmax') }}, 0)) as deviation
    from scaled
    group by system_name, source_number, query_id
)

select
    scaled.system_name,
    scaled.query_id,
    scaled.doc_id,
    {%- for n in rankmart.fusion_source_numbers() %}
    max(case when scaled.source_number = {{ n }} then rank end) as rank_{{ n }},
    max(case when scaled.source_number = {{ n }} then minmax end) as minmax_{{ n }},
    max(case when scaled.source_number = {{ n }} then (minmax - mean) / nullif(deviation, 0) end) as zscore_{{ n }},
    {%- endfor %}
    min(rank) as best_rank,
    max(rank) as worst_rank,
    min(case when not has_usable_score then scaled.source_number end) as source_without_scores
from scaled
inner join spreads
    on scaled.system_name = spreads.system_name and scaled.source_number = spreads.source_number and scaled.query_id = spreads.query_id
group by scaled.system_name, scaled.query_id, scaled.doc_id
