{#- Each metric's registry entry and formula, with `within`, the test of a rank against its k. -#}
{% macro metric_formulas(metrics) %}
    {% set formulas = [] %}
    {% for metric in metrics %}
        {% set formula = dict({'value': '{sum}', 'within': 'rank <= ' ~ metric.k if metric.k else 'true'}, **metric) %}
        {% do formulas.append(dict(formula, **rankmart['metric_' ~ metric.family](metric.k))) %}
    {% endfor %}
    {{ return(formulas) }}
{% endmacro %}


{% macro gain_of(grade, gain) %}
    {% set worth = rankmart.as_double(grade) if gain == 'linear' else 'power(' ~ rankmart.as_double('2') ~ ', ' ~ grade ~ ') - 1' %}
    {{ return('case when ' ~ grade ~ ' <= 0 then 0 else ' ~ worth ~ ' end') }}
{% endmacro %}


{#- Continues a WITH clause that has `labels` and `scale`. It adds `graded`, with what each label
    is worth, and `query_labels`, with each query's counts and each formula's ideal. -#}
{% macro label_facts(formulas, gain, by='') %}
{%- set two = rankmart.as_double('2') %}
graded as (
    select
        {{ by }}labels.query_id,
        labels.doc_id,
        labels.grade,
        {{ rankmart.gain_of('labels.grade', gain) }} as gain,
        labels.grade >= scale.threshold as is_relevant,
        {#- bpref takes a negative grade as unjudged. #}
        labels.grade between 0 and scale.threshold - 1 as is_nonrelevant,
        {#- least() keeps other metrics working on scales that err refuses. #}
        (power({{ two }}, least(greatest(labels.grade, 0), 30)) - 1) / power({{ two }}, least(scale.max_grade, 30)) as stop_chance
    from labels
    cross join scale
),

ideal_lists as (
    select
        graded.*,
        row_number() over (partition by {{ by }}query_id order by grade desc) as rank
    from graded
),

query_labels as (
    select
        {{ by }}query_id,
        {%- for formula in formulas %}
        {%- if 'ideal' in formula %}
        {{ rankmart.exact_sum('case when ' ~ formula.within ~ ' then ' ~ formula.ideal ~ ' end') }} as ideal_{{ loop.index }},
        {%- endif %}
        {%- endfor %}
        {{ rankmart.count_where('grade > 0') }} as n_gaining,
        {{ rankmart.count_where('is_relevant') }} as n_relevant,
        {{ rankmart.count_where('is_nonrelevant') }} as n_nonrelevant
    from ideal_lists
    group by {{ by }}query_id
),
{% endmacro %}
