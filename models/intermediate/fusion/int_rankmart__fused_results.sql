{{ config(enabled=rankmart.feature_is_on('fusion')) }}

{#- Each query is ranked by the variant that did best on the other folds, so its own labels never choose its ranking. #}
with lists as (
    select system_name, query_id, {{ rankmart.fusion_fold('query_id') }} as fold
    from {{ ref('stg_rankmart__lists') }}
    where not is_failed and system_name in (select system_name from {{ ref('int_rankmart__fusion_variants') }})
),

variants as (
    select variants.*, means.fold
    from (select * from {{ ref('int_rankmart__fusion_variants') }}) as variants
    inner join (select * from {{ ref('int_rankmart__variant_means') }}) as means on variants.variant_number = means.variant_number
    where means.is_chosen
),

scored as (
    select inputs.system_name, inputs.query_id, inputs.doc_id, {{ rankmart.fused_score() }} as score
    from (select * from {{ ref('stg_rankmart__fusion_inputs') }}) as inputs
    inner join lists on inputs.system_name = lists.system_name and inputs.query_id = lists.query_id
    inner join variants on lists.system_name = variants.system_name and lists.fold = variants.fold
)

select
    system_name,
    query_id,
    doc_id,
    cast(row_number() over (
        partition by system_name, query_id order by score desc, {{ rankmart.byte_order('doc_id') }} desc
    ) as integer) as rank,
    score
from scored
