{{ config(enabled=rankmart.feature_is_on('unknowns')) }}
{%- set formulas = rankmart.boundable_formulas(rankmart.settings()) %}

with lists as (
    select * from {{ ref('rankmart__lists') }}
    where n_results is not null
),

settings as (
    select * from {{ ref('rankmart__settings') }}
),

units as (
    select * from {{ ref('int_rankmart__query_units') }}
),

deltas as (
    select * from {{ ref('rankmart__query_deltas') }}
),

gaps as (
    select * from {{ ref('int_rankmart__results_without_gold') }}
    where grade is null
),

{#- A query that is left out for having nothing relevant would count once a gap proved relevant. #}
paired as (
    select
        lists.system_name,
        units.*,
        deltas.delta is not null as is_counted,
        coalesce(deltas.delta, 0) as delta,
        coalesce(deltas.value, 0) as value,
        coalesce(deltas.baseline_value, 0) as baseline_value
    from lists
    inner join settings on lists.system_name <> settings.baseline_name
    inner join lists as baseline on settings.baseline_name = baseline.system_name and lists.query_id = baseline.query_id
    inner join units on lists.query_id = units.query_id
    left join deltas
        on lists.system_name = deltas.system_name and lists.query_id = deltas.query_id and units.metric = deltas.metric
    where (deltas.delta is not null or units.n_gaps > 0) and {{ rankmart.is_same_case('lists.case_digest', 'baseline.case_digest') }}
),

query_ranges as (
    {{ rankmart.literal_rows({
        'system_name': 'string', 'metric': 'string', 'weight_share': 'double',
        'is_counted': 'boolean', 'high': 'double', 'low': 'double',
    }) }}
    {%- for formula in formulas %}
    union all
    {{ rankmart.query_delta_range(formula) }}
    {%- endfor %}
),

{#- The extreme mean includes those optional queries that move it further, so each cut-off is tried. #}
candidates as (
    select
        system_name,
        {%- for side, order in [('high', '-high'), ('low', 'low')] %}
        {%- set so_far = 'over (partition by system_name, metric order by case when is_counted then -1e300 else ' ~ order ~ ' end'
            ~ ' range between unbounded preceding and current row)' %}
        {{ rankmart.exact_sum(side ~ ' * weight_share', so_far) }}
        / nullif({{ rankmart.exact_sum('weight_share', so_far) }}, 0) as {{ side }},
        {%- endfor %}
        metric
    from query_ranges
)

select
    system_name,
    metric,
    min(low) as delta_min,
    max(high) as delta_max
from candidates
group by system_name, metric
