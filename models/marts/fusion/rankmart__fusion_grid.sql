{{ config(enabled=rankmart.feature_is_on('fusion')) }}

with means as (
    select * from {{ ref('int_rankmart__variant_means') }}
),

choices as (
    select variant_number, {{ rankmart.count_where('is_chosen and fold > 0') }} as n_folds_chosen
    from means
    group by variant_number
)

select
    variants.system_name,
    variants.variant_number,
    variants.method,
    variants.k,
    variants.weights,
    variants.weight_1 as first_weight,
    {%- set primary = rankmart.primary_metric(rankmart.parse_metrics(rankmart.settings().metric)) %}
    {{ rankmart.as_text(rankmart.literal(primary.get('metric'))) }} as metric,
    means.mean,
    means.coverage,
    choices.n_folds_chosen,
    means.is_chosen as is_best
from (select * from {{ ref('int_rankmart__fusion_variants') }}) as variants
inner join means on variants.variant_number = means.variant_number and means.fold = 0
inner join choices on variants.variant_number = choices.variant_number
where variants.is_search
