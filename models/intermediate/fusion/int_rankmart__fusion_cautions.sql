{{ config(enabled=rankmart.feature_is_on('fusion')) }}

with grid as (
    select * from {{ ref('rankmart__fusion_grid') }}
),

{#- What each other variant would score if it had as many labels as the winner, and its extra results were as good as the rest. #}
rivals as (
    select
        best.system_name,
        best.coverage,
        rival.coverage as rival_coverage,
        rival.method,
        rival.weights,
        rival.mean * best.coverage / rival.coverage - best.mean as possible_gain,
        row_number() over (partition by best.system_name order by rival.mean / rival.coverage desc, rival.variant_number) as place
    from grid as best
    inner join grid as rival on best.system_name = rival.system_name
    where
        best.is_best and rival.coverage > 0 and rival.coverage < best.coverage
        {#- Where the labels list only relevant documents, an unlabelled result is no gap. #}
        and (select count(*) from {{ ref('rankmart__labels') }} where exact_grade <= 0) > 0
)

select {{ rankmart.caution('fusion_follows_labels') }} from rivals
where place = 1 and possible_gain > {{ rankmart.as_double(rankmart.settings().target_delta) }}
union all
select {{ rankmart.caution('fusion_without_labels') }} from grid
where is_best and mean is null
union all
select {{ rankmart.caution('fusion_of_ranks') }} from grid
group by system_name
having min(method) = 'rrf' and max(method) = 'rrf'
