with rules as (
    {{ rankmart.rule_rows(rankmart.settings(), ['min', 'max_drop', 'max_relative_drop']) }}
),

members as (
    select query_id, dimension, segment from {{ ref('rankmart__query_segments') }}
    union all
    select query_id, 'all' as dimension, 'all' as segment from {{ ref('rankmart__queries') }}
)

select
    query_id,
    dimension,
    segment
from members
where dimension in (select dimension from rules)
