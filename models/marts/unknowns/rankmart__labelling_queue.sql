{{ config(enabled=rankmart.feature_is_on('unknowns')) }}
{%- set settings = rankmart.settings() %}
{%- set primary = rankmart.primary_metric(rankmart.parse_metrics(settings.metric)) %}
{%- set boundable = rankmart.boundable_formulas(settings) | selectattr('metric', 'eq', primary.metric) | list %}
{#- Any other metric is stood in for by the discount of DCG. #}
{%- set formula = boundable[0] if boundable else {'within': 'true', 'term': 'ln(2) / ln(rank + 1)'} %}

with contested as (
    select * from {{ ref('int_rankmart__contested') }}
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

swings as (
    select
        contested.query_id,
        contested.doc_id,
        max(
            abs({{ rankmart.best_term(formula, 'contested.rank') }} - {{ rankmart.best_term(formula, 'contested.baseline_rank') }})
            * coalesce(units.unit_now, units.unit_filled * units.n_gaps, 1)
            {%- if formula.get('needs') == 'gain' %}
            {#- A judge's middling grade cannot be wrong by the whole scale. #}
            * coalesce(0.5 + abs({{ rankmart.gain_of('contested.grade', settings.gain) }} / units.top_gain - 0.5), 1)
            {%- endif %}
        ) as swing
    from contested
    left join units on contested.query_id = units.query_id
    group by contested.query_id, contested.doc_id
),

impacts as (
    select
        pool.query_id,
        pool.doc_id,
        pool.best_rank,
        labels.grade as judge_grade,
        {#- Capped at a whole query, which a metric within 0-1 cannot pass. #}
        {{ 'coalesce(swings.swing, 0)' if primary.get('is_unbounded') else 'least(coalesce(swings.swing, 0), 1)' }}
        * queries.weight_share / (select nullif({{ rankmart.exact_sum('weight_share') }}, 0) from queries) as impact
    from pool
    inner join queries on pool.query_id = queries.query_id
    left join swings on pool.query_id = swings.query_id and pool.doc_id = swings.doc_id
    left join labels on pool.query_id = labels.query_id and pool.doc_id = labels.doc_id
)

select
    cast(row_number() over (
        order by floor(impact * 1e12 + 0.5) desc, best_rank, {{ rankmart.byte_order('query_id') }}, {{ rankmart.byte_order('doc_id') }}
    ) as bigint) as priority,
    query_id,
    doc_id,
    impact,
    best_rank,
    judge_grade
from impacts
