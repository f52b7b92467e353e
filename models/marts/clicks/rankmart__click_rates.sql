{{ config(enabled=rankmart.feature_is_on('clicks')) }}

with pairs as (
    select
        counts.query_id,
        counts.doc_id,
        cast(sum(counts.impressions) as bigint) as impressions,
        cast(sum(counts.clicks) as bigint) as clicks,
        {{ rankmart.exact_sum('counts.impressions * bias.examination') }} as examinations
    from (select * from {{ ref('int_rankmart__impressions') }}) as counts
    inner join (select * from {{ ref('rankmart__position_bias') }}) as bias on counts.shown_at = bias.{{ rankmart.identifier('position') }}
    group by counts.query_id, counts.doc_id
),

overall as (
    select sum(clicks) / nullif({{ rankmart.exact_sum('examinations') }}, 0) as attractiveness from pairs
),

{#- One click, and one expected click, pull a pair with few impressions towards the average. #}
shrunk as (
    select
        pairs.*,
        overall.attractiveness as average,
        pairs.examinations * overall.attractiveness as expected_clicks,
        (pairs.clicks + 1) / (pairs.examinations * overall.attractiveness + 1) as click_ratio
    from pairs
    cross join overall
)

select
    query_id,
    doc_id,
    impressions,
    clicks,
    least(click_ratio * average, 1) as attractiveness,
    expected_clicks,
    click_ratio,
    cast(case
        when expected_clicks = 0 or expected_clicks < {{ rankmart.as_double(rankmart.settings().min_expected_clicks) }} then null
        when click_ratio >= 1.6 then 3
        when click_ratio >= 0.8 then 2
        when click_ratio >= 0.4 then 1
        else 0
    end as integer) as grade
from shrunk
