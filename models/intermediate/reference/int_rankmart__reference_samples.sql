{{ config(enabled=rankmart.feature_is_on('reference')) }}

with samples as (
    select system_name, metric, query_id, delta as value, weight_share
    from {{ ref('rankmart__reference_deltas') }}
),

{{ rankmart.resampling_input(['system_name', 'metric']) }}
