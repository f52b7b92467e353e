{{ config(enabled=rankmart.feature_is_on('clicks')) }}

with counts as (
    select * from {{ ref('stg_rankmart__click_counts') }}
    where query_id is not null and is_of_date
),

{#- Each search shows one result at its top position, or none at all. #}
by_position as (
    select query_id, doc_id is null as is_empty, sum(impressions) as impressions
    from counts
    where doc_id is null or shown_at is not null
    group by query_id, doc_id is null, case when doc_id is not null then shown_at end
),

traffic as (
    select
        query_id,
        max(case when is_empty then impressions else 0 end) + max(case when is_empty then 0 else impressions end) as searches
    from by_position
    group by query_id
),

banded as (
    select
        query_id,
        searches,
        {#- The share of the traffic that goes to busier queries. #}
        {{ rankmart.share(
            'sum(searches) over (order by searches desc) - sum(searches) over (partition by searches)', 'sum(searches) over ()'
        ) }} as share_above
    from traffic
),

spellings as (
    select
        query_id,
        query_text,
        row_number() over (partition by query_id order by sum(impressions) desc, {{ rankmart.byte_order('query_text') }}) as place
    from counts
    where query_text is not null
    group by query_id, query_text
)

select
    banded.query_id,
    spellings.query_text,
    cast(banded.searches as bigint) as weight,
    {{ rankmart.as_text("case when 3 * share_above < 1 then 'head' when 3 * share_above < 2 then 'torso' else 'tail' end") }}
        as traffic_band
from banded
left join spellings on banded.query_id = spellings.query_id and spellings.place = 1
