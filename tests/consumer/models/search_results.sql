select
    ranker as system_name,
    search_id as query_id,
    product_id as doc_id,
    score
from {{ ref('raw_results') }}
where {{ var('shop_filter', 'true') }}
