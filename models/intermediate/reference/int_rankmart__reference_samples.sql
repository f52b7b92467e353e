{{ config(enabled=rankmart.feature_is_on('reference')) }}

with observations as (
    select * from {{ ref('int_rankmart__compared_values') }}
)

select
    'delta' as statistic, pairs.system_name, pairs.reference_name as other_name,
    {{ rankmart.sample_columns('delta', has_judges=true) }}
from (select * from {{ ref('int_rankmart__reference_lists') }} where is_paired) as pairs
inner join observations as own on pairs.fingerprint = own.system_name and pairs.query_id = own.query_id
inner join observations as other
    on pairs.reference_fingerprint = other.system_name and pairs.query_id = other.query_id and own.metric = other.metric
{{ rankmart.join_shared_allowance(ref('int_rankmart__compared_weights'), 'true') }}
