{{ config(enabled=rankmart.feature_is_on('unknowns')) }}
{%- set settings = rankmart.settings() %}
{%- set primary = rankmart.primary_metric(rankmart.parse_metrics(settings.metric)) %}
{%- set boundable = rankmart.boundable_formulas(settings) | selectattr('metric', 'eq', primary.metric) | list %}
{#- For any other metric, the discount of DCG is used. #}
{%- set formula = boundable[0] if boundable else {'within': 'true', 'term': 'ln(2) / ln(rank + 1)'} %}

with without_gold as (
    select * from {{ ref('int_rankmart__results_without_gold') }}
),

queries as (
    select * from {{ ref('rankmart__queries') }}
),

units as (
    select * from {{ ref('int_rankmart__query_units') }}
    where metric = '{{ primary.metric }}'
),

pool as (
    select * from {{ ref('rankmart__pool') }}
),

labels as (
    select * from {{ ref('rankmart__labels') }}
),

{#- What the top grade, in place of the lowest, would do to each comparison. #}
reaches as (
    select
        without_gold.query_id,
        without_gold.doc_id,
        abs({{ rankmart.best_term(formula, 'without_gold.rank') }} - {{ rankmart.best_term(formula, 'without_gold.baseline_rank') }})
        {%- if formula.get('needs') == 'gain' %}
        * coalesce(units.unit_now, 1 / nullif(units.top_gain, 0)) as reach,
        {#- A judge's middling grade cannot be wrong by the whole scale. #}
        coalesce(0.5 + abs({{ rankmart.gain_of('without_gold.grade', settings.gain) }} / units.top_gain - 0.5), 1) as largest_error
        {%- else %}
        * coalesce(units.unit_now, 1) as reach,
        1 as largest_error
        {%- endif %}
    from without_gold
    left join units on without_gold.query_id = units.query_id
),

swings as (
    select
        query_id,
        doc_id,
        {#- Capped at a whole query, which a metric within 0-1 cannot pass. #}
        {{ 'max(reach * largest_error)' if primary.get('is_unbounded') else 'least(max(reach * largest_error), 1)' }} as swing,
        sqrt({{ rankmart.exact_sum('reach * reach') }}) as joint_reach
    from reaches
    group by query_id, doc_id
),

label_errors as (
    select * from {{ ref('int_rankmart__label_errors') }}
),

impacts as (
    select
        pool.query_id,
        pool.doc_id,
        pool.best_rank,
        labels.grade as judge_grade,
        coalesce(swings.swing, 0) as swing,
        coalesce(swings.joint_reach, 0) as joint_reach,
        coalesce(label_errors.doubt, 0.5e0) as doubt,
        queries.weight_share / (select nullif({{ rankmart.exact_sum('weight_share') }}, 0) from queries) as query_share
    from pool
    inner join queries on pool.query_id = queries.query_id
    left join swings on pool.query_id = swings.query_id and pool.doc_id = swings.doc_id
    left join label_errors on pool.query_id = label_errors.query_id and pool.doc_id = label_errors.doc_id
    left join labels on pool.query_id = labels.query_id and pool.doc_id = labels.doc_id
)

select
    cast(row_number() over (
        order by
            floor(joint_reach * doubt * query_share * 1e12 + 0.5) desc, best_rank,
            {{ rankmart.byte_order('query_id') }}, {{ rankmart.byte_order('doc_id') }}
    ) as bigint) as priority,
    query_id,
    doc_id,
    swing * query_share as impact,
    best_rank,
    judge_grade,
    doubt,
    joint_reach * doubt * query_share as expected_impact
from impacts
