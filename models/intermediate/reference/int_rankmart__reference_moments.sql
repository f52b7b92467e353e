{{ config(enabled=rankmart.feature_is_on('reference')) }}

with samples as (
    select * from {{ ref('int_rankmart__reference_samples') }}
),

scoped as (
    select 'whole' as scope, 'all' as dimension, 'all' as segment, samples.* from samples
    union all
    select 'segment' as scope, segments.dimension, segments.segment, samples.*
    from samples
    inner join (select * from {{ ref('rankmart__query_segments') }}) as segments on samples.query_id = segments.query_id
),

{{ rankmart.moments('select * from scoped', has_judges=true) }}
