{{ config(enabled=rankmart.feature_is_on('unknowns')) }}
{%- set settings = rankmart.settings() %}
{%- set formulas = rankmart.boundable_formulas(settings) %}

with queries as (
    select * from {{ ref('rankmart__queries') }}
),

labels as (
    select * from {{ ref('rankmart__labels') }}
),

scale as (
    select
        threshold,
        max_grade,
        case when top_gold_grade <= 1 and panel_size = 0 then 1 else max_grade end as top_grade
    from {{ ref('rankmart__settings') }}
),

{{ rankmart.label_facts(formulas, settings.gain) }}

gaps as (
    select query_id, count(distinct doc_id) as n_gaps
    from {{ ref('rankmart__results') }}
    where grade is null
    group by query_id
),

facts as (
    select
        queries.query_id,
        queries.weight_share,
        coalesce(gaps.n_gaps, 0) as n_gaps,
        coalesce(query_labels.n_relevant, 0) as n_relevant,
        {%- for formula in formulas %}
        {%- if 'ideal' in formula %}
        coalesce(query_labels.ideal_{{ loop.index }}, 0) as ideal_{{ loop.index }},
        {%- endif %}
        {%- endfor %}
        {{ rankmart.gain_of('least(scale.top_grade, 1000)', settings.gain) }} as top_gain
    from queries
    cross join scale
    left join query_labels on queries.query_id = query_labels.query_id
    left join gaps on queries.query_id = gaps.query_id
)

{{ rankmart.literal_rows({
    'query_id': 'string', 'metric': 'string', 'weight_share': 'double', 'n_gaps': 'bigint',
    'top_gain': 'double', 'unit_now': 'double', 'unit_filled': 'double',
}) }}

{%- for formula in formulas %}
{%- set unit = formula.value | replace('{sum}', rankmart.as_double('1')) %}
union all
select
    query_id,
    '{{ formula.metric }}' as metric,
    weight_share,
    n_gaps,
    top_gain,
    {{ unit | replace('{ideal}', 'ideal_' ~ loop.index) }} as unit_now,
    {{ unit
        | replace('{ideal}', '(ideal_' ~ loop.index ~ ' + n_gaps * top_gain)')
        | replace('n_relevant', '(n_relevant + n_gaps)') }} as unit_filled
from facts
{%- endfor %}
