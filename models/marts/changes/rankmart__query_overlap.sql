{{ config(enabled=rankmart.feature_is_on('changes')) }}
{%- set persistence = rankmart.as_double('0.9') %}

with {{ rankmart.paired_results() }},

{#- Rank-biased overlap weighs the share that two lists have in common at each depth d by (1 - p) p^(d - 1).
    The last depth also takes the weight of all that lie below it. #}
depth_weights as (
    select
        rank,
        {{ rankmart.decayed('(rank - 1) * ln(' ~ persistence ~ ')') }} / rank as weight
    from (select distinct rank from results) as ranks
),

depths as (
    select
        rank,
        weight,
        {{ rankmart.exact_sum('(1 - ' ~ persistence ~ ') * weight', 'over (order by rank)') }}
            - (1 - {{ persistence }}) * weight as weight_above
    from depth_weights
),

counts as (
    select
        paired_results.system_name,
        paired_results.query_id,
        count(*) as n_either,
        count(depths.rank) as n_shared,
        {{ rankmart.count_where('paired_results.rank = baseline_rank') }} as n_in_place,
        greatest(count(paired_results.rank), count(baseline_rank)) as last_depth,
        {{ rankmart.exact_sum('depths.weight_above') }} as weight_missed
    from paired_results
    {#- A shared document counts from the depth at which both lists have shown it. #}
    left join depths on depths.rank = case when paired_results.rank > baseline_rank then paired_results.rank
        when paired_results.rank <= baseline_rank then baseline_rank end
    group by paired_results.system_name, paired_results.query_id
)

select
    pairs.system_name,
    pairs.baseline_name,
    pairs.query_id,
    coalesce({{ rankmart.share('counts.n_shared', 'counts.n_either') }}, 1) as jaccard,
    case
        when coalesce(counts.n_in_place = counts.n_either, true) then 1
        else counts.n_shared * (depths.weight_above + depths.weight) - coalesce(counts.weight_missed, 0)
    end as rbo,
    coalesce(counts.n_shared, 0) as n_shared,
    coalesce(counts.n_in_place < counts.n_either, false) as is_changed
from pairs
left join counts on pairs.system_name = counts.system_name and pairs.query_id = counts.query_id
left join depths on counts.last_depth = depths.rank
