{{ config(enabled=rankmart.feature_is_on('clicks')) }}

select
    query_id,
    doc_id,
    shown_at,
    cast(sum(impressions) as bigint) as impressions,
    cast(sum(clicks) as bigint) as clicks
from {{ ref('stg_rankmart__click_counts') }}
where query_id is not null and doc_id is not null and shown_at is not null and impressions > 0
group by query_id, doc_id, shown_at
