{{ config(enabled=rankmart.feature_is_on('fusion')) }}
{%- set metric = rankmart.primary_metric(rankmart.parse_metrics(rankmart.settings().metric)) %}
{%- set is_primary = 'metric = ' ~ rankmart.literal(metric.get('metric')) %}

with queries as (
    select query_id, weight_share, {{ rankmart.fusion_fold('query_id') }} as fold from {{ ref('rankmart__queries') }}
),

sums as (
    select
        variant_values.system_name as variant_number,
        variant_values.metric,
        queries.fold,
        {{ rankmart.exact_sum('value * weight_share') }} as total,
        {{ rankmart.exact_sum('weight_share') }} as weight
    from (select * from {{ ref('int_rankmart__variant_values') }}) as variant_values
    inner join queries on variant_values.query_id = queries.query_id
    group by variant_values.system_name, variant_values.metric, queries.fold
),

{#- Fold 0 holds out no query. #}
folds as (
    select 0 as fold
    {%- for fold in range(1, 6) %}
    union all select {{ fold }}
    {%- endfor %}
),

means as (
    select
        sums.variant_number,
        sums.metric,
        folds.fold,
        {{ rankmart.exact_sum('total') }} / nullif({{ rankmart.exact_sum('weight') }}, 0) as mean
    from folds
    inner join sums on folds.fold <> sums.fold
    group by sums.variant_number, sums.metric, folds.fold
),

variants as (
    select
        variants.system_name,
        variants.variant_number,
        folds.fold,
        max(case when {{ is_primary }} then means.mean end) as mean,
        max(case when metric like 'judged%' then means.mean end) as coverage
    from (select * from {{ ref('int_rankmart__fusion_variants') }}) as variants
    cross join folds
    left join means on variants.variant_number = means.variant_number and folds.fold = means.fold
    group by variants.system_name, variants.variant_number, folds.fold
)

select
    variants.*,
    row_number() over (
        partition by system_name, fold
        order by floor(0.5 + 1e11 * coalesce(mean, 0)) {{ 'desc' if metric.get('higher_is_better') }}, variant_number
    ) = 1 as is_chosen
from variants
