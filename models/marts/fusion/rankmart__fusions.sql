{{ config(enabled=rankmart.feature_is_on('fusion'), post_hook="{{ rankmart.log_fusions(this) }}") }}
{%- set metric = rankmart.primary_metric(rankmart.parse_metrics(rankmart.settings().metric)) %}
{%- set chosen %}
    select means.variant_number, coalesce(max(inputs.worst_rank), 0) as depth
    from (select * from {{ ref('int_rankmart__variant_means') }} where fold = 0 and is_chosen) as means
    left join (select * from {{ ref('stg_rankmart__fusion_inputs') }}) as inputs on means.system_name = inputs.system_name
    group by means.variant_number
{%- endset %}

with recipes as (
    {{ rankmart.fusion_recipes(chosen) }}
),

means as (
    select * from {{ ref('rankmart__system_metrics') }}
    where metric = {{ rankmart.literal(metric.get('metric')) }}
),

deltas as (
    select system_name, baseline_name as other_name, metric, delta, ci_low, ci_high, p_adjusted, verdict, 1 as preference
    from {{ ref('rankmart__comparisons') }}
    union all
    select system_name, other_name, metric, delta, ci_low, ci_high, p_adjusted, verdict, 2 as preference
    from {{ ref('rankmart__pair_comparisons') }}
),

{#- A fusion helps only if it beats every run that it is made of, so it is compared with the run that it beats least clearly. #}
against_sources as (
    select
        deltas.*,
        row_number() over (
            partition by deltas.system_name
            order by
                case when verdict = 'better' then 1 else 0 end, floor(0.5 + 1e9 * coalesce(delta, 0)),
                sources.source_number, preference
        ) as place
    from deltas
    inner join ({{ rankmart.fusion_sources() }}) as sources
        on deltas.system_name = sources.system_name and deltas.other_name = sources.source_name
    where deltas.metric = {{ rankmart.literal(metric.get('metric')) }}
)

select
    recipes.system_name,
    recipes.sources,
    recipes.is_search,
    recipes.method,
    recipes.k,
    recipes.weights,
    means.metric,
    means.mean,
    against_sources.other_name as best_source,
    against_sources.delta,
    against_sources.ci_low,
    against_sources.ci_high,
    against_sources.p_adjusted,
    against_sources.verdict,
    recipes.recipe,
    recipes.spec,
    recipes.opensearch,
    recipes.elasticsearch
from recipes
left join means on recipes.system_name = means.system_name
left join against_sources on recipes.system_name = against_sources.system_name and against_sources.place = 1
