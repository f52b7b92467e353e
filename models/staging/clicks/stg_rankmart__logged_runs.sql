{{ config(enabled=rankmart.feature_is_on('clicks')) }}

with counts as (
    select * from {{ ref('stg_rankmart__click_counts') }}
    where is_of_date and query_id is not null and impressions > 0 and (doc_id is null or shown_at is not null)
),

{#- Pages differ from search to search. A document ranks by how often and how high it was shown. #}
exposures as (
    select
        system_name,
        query_id,
        doc_id,
        {{ rankmart.exact_sum(rankmart.share('impressions', 'shown_at')) }} as exposure,
        max(shown_at) as lowest
    from counts
    where doc_id is not null
    group by system_name, query_id, doc_id
),

ranked as (
    select
        exposures.*,
        row_number() over (partition by system_name, query_id order by exposure desc, {{ rankmart.byte_order('doc_id') }} desc) as rank,
        max(lowest) over (partition by system_name, query_id) as n_places
    from exposures
)

select system_name, query_id, doc_id, cast(rank as integer) as rank
from ranked
where rank <= n_places

union all

select system_name, query_id, {{ rankmart.as_text('null') }} as doc_id, cast(null as integer) as rank
from counts
group by system_name, query_id
having count(doc_id) = 0
