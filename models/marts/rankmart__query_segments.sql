with scored as (
    select * from {{ ref('int_rankmart__population') }}
    where query_id in (select query_id from {{ ref('rankmart__queries') }})
)

{{ rankmart.segments_of('scored') }}
