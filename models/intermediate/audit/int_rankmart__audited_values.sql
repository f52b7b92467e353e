{{ config(enabled=rankmart.feature_is_on('audit')) }}

with by_pairs as (
    select * from {{ ref('int_rankmart__pair_values') }}
),

tops as (
    select system_name, query_id, {{ rankmart.fingerprint(['rank', 'doc_id']) }} as list_hash
    from {{ ref('rankmart__results') }}
    where query_id in (select query_id from {{ ref('rankmart__audit_queries') }})
    group by system_name, query_id
),

lists as (
    select answered.system_name, answered.query_id, scored.weight_share, coalesce(tops.list_hash, '') as list_hash
    from (select * from {{ ref('rankmart__lists') }} where n_results is not null) as answered
    inner join (select * from {{ ref('rankmart__queries') }}) as scored on answered.query_id = scored.query_id
    left join tops on answered.system_name = tops.system_name and answered.query_id = tops.query_id
),

label_values as (
    select * from {{ ref('rankmart__query_metrics') }}
),

human_values as (
    select * from {{ ref('int_rankmart__audit_scores') }}
),

{{ rankmart.corrected_by_queries() }}
where metric not in (select metric from by_pairs)

union all

select * from by_pairs
