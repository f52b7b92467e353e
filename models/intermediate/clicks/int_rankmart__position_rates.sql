{{ config(enabled=rankmart.feature_is_on('clicks')) }}

with positions as (
    select shown_at, sum(impressions) as impressions, sum(clicks) as clicks
    from {{ ref('int_rankmart__impressions') }}
    group by shown_at
),

{#- Half a click is added, at the overall rate divided by the position, so that no rate is 0. #}
smoothed as (
    select
        positions.*,
        (clicks + 0.5e0) / (impressions + 0.5e0 * shown_at * sum(impressions) over () / (sum(clicks) over () + 1)) as rate
    from positions
)

select
    shown_at,
    cast(impressions as bigint) as impressions,
    cast(clicks as bigint) as clicks,
    {{ rankmart.as_double('rate / (select rate from smoothed where shown_at = (select min(shown_at) from positions))') }} as relative_rate
from smoothed
