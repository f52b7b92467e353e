{{ config(enabled=rankmart.feature_is_on('diagnosis')) }}

with stakes as (
    {{ rankmart.query_stakes() }}
),

{#- Stakes are scaled to end at 1, so that their sums fit an exact decimal. #}
weighted as (
    select diagnosis.*, stakes.stake, stakes.stake / nullif(max(stakes.stake) over (), 0) as scaled_stake
    from (select * from {{ ref('rankmart__diagnosis') }}) as diagnosis
    inner join stakes on diagnosis.query_id = stakes.query_id
),

totals as (
    select
        system_name,
        {{ rankmart.exact_sum('scaled_stake * loss') }} as lost,
        {{ rankmart.exact_sum('scaled_stake') }} as at_stake
    from weighted
    group by system_name
)

select
    weighted.*,
    weighted.scaled_stake / nullif(totals.at_stake, 0) as stake_share,
    weighted.scaled_stake * weighted.loss / nullif(totals.lost, 0) as loss_share
from weighted
inner join totals on weighted.system_name = totals.system_name
