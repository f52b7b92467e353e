{{ config(enabled=rankmart.feature_is_on('dashboard')) }}
{%- set values = '(' ~ rankmart.unexpired_rows('rankmart__history_query_metrics') ~ ')' %}
{%- set fields = '(' ~ rankmart.unexpired_rows('rankmart__history_query_fields') ~ ')' %}
{%- set taken = ['suite', 'as_of_date', 'system_name', 'query_id', 'query_text', 'language', 'weight', 'evaluation_id'] %}
{%- set is_number = rankmart.matches('value', '^-?(0|[1-9][0-9]{0,14})([.][0-9]+)?([eE][+-][0-9]{1,2})?$') %}
{%- set metrics = run_query('select distinct metric from ' ~ values ~ ' as kept').rows | map('first') | sort
    if rankmart.is_building() else [] %}
{%- set own_fields = run_query(
    'select field, ' ~ rankmart.count_where('not ' ~ is_number) ~ ' as n_texts from ' ~ fields
    ~ " as kept where field not in ('query_text', 'language') group by field"
).rows | map('list') | sort if rankmart.is_building() else [] %}
-- depends_on: {{ ref('rankmart__evaluations') }}

with measures as (
    select
        suite,
        as_of_date,
        system_name,
        query_id,
        {%- for metric in metrics %}
        max(case when metric = '{{ metric }}' then value end) as value_{{ loop.index }},
        max(case when metric = '{{ metric }}' then delta end) as delta_{{ loop.index }},
        {%- endfor %}
        max(weight) as weight,
        max(evaluation_id) as evaluation_id
    from {{ values }} as kept
    group by suite, as_of_date, system_name, query_id
),

described as (
    select
        suite,
        as_of_date,
        query_id,
        {%- for field, n_texts in own_fields %}
        {%- set text = 'max(case when field = ' ~ rankmart.literal(field) ~ ' then value end)' %}
        {{ text if n_texts else rankmart.as_double(text) }} as field_{{ loop.index }},
        {%- endfor %}
        max(case when field = 'query_text' then value end) as query_text,
        max(case when field = 'language' then value end) as language
    from {{ fields }} as kept
    group by suite, as_of_date, query_id
)

select
    measures.suite,
    measures.as_of_date,
    measures.system_name,
    measures.query_id,
    described.query_text,
    described.language,
    measures.weight,
    measures.evaluation_id
    {%- for metric in metrics %}
    {%- set name = modules.re.sub('[^a-z0-9_]+', '_', metric) %},
    measures.value_{{ loop.index }} as {{ rankmart.free_column(name, 'metric_', taken) }},
    measures.delta_{{ loop.index }} as {{ rankmart.free_column(name ~ '_delta', 'metric_', taken) }}
    {%- endfor %}
    {%- for field, _ in own_fields %},
    described.field_{{ loop.index }} as {{ rankmart.free_column(field, 'query_', taken) }}
    {%- endfor %}
from measures
left join described
    on measures.suite = described.suite and measures.as_of_date = described.as_of_date and measures.query_id = described.query_id
