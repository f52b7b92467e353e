{{ config(enabled=rankmart.feature_is_on('clicks')) }}

with counts as (
    select
        counts.*,
        count(*) over (partition by query_id, doc_id) as n_positions,
        sum(clicks) over (partition by query_id, doc_id) as pair_clicks
    from (select * from {{ ref('int_rankmart__impressions') }} where shown_at <= 100) as counts
),

{#- Only a pair that was shown at several positions can tell the position's effect from its own. #}
moved as (
    select counts.query_id, counts.doc_id, counts.shown_at, counts.impressions, counts.clicks, rates.relative_rate
    from counts
    inner join (select * from {{ ref('int_rankmart__position_rates') }}) as rates on counts.shown_at = rates.shown_at
    where counts.n_positions > 1 and counts.pair_clicks > 0
)

{{ rankmart.python_input('moved', ['query_id', 'doc_id', 'shown_at', 'impressions', 'clicks',
    'cast(round(relative_rate * 1000000) as bigint)']) }}
