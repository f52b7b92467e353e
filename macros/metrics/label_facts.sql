{#- Each metric's registry entry and formula, with `within`, the test of a rank against its k. -#}
{% macro metric_formulas(metrics) %}
    {% set formulas = [] %}
    {% for metric in metrics %}
        {% set formula = dict({'value': '{sum}', 'within': 'rank <= ' ~ metric.k if metric.k else 'true'}, **metric) %}
        {% do formulas.append(dict(formula, **rankmart['metric_' ~ metric.family](metric.k))) %}
    {% endfor %}
    {{ return(formulas) }}
{% endmacro %}


{#- Continues a WITH clause that has `labels` and `scale`. It adds `graded`, with what each label
    is worth, and `query_labels`, with each query's counts and each formula's ideal. `by` lists
    further keys. One of them may come from the CTE `scale`, which then has several rows. -#}
{% macro label_facts(formulas, gain, by='', scale='scale') %}
{%- set two = rankmart.as_double('2') %}
graded as (
    select
        {{ by }}labels.query_id,
        labels.doc_id,
        labels.exact_grade as grade,
        {{ rankmart.gain_of('labels.exact_grade', gain) }} as gain,
        labels.exact_grade >= scale.threshold as is_relevant,
        {#- bpref takes a negative grade as unjudged. #}
        labels.exact_grade >= 0 and labels.exact_grade < scale.threshold as is_nonrelevant,
        {#- least() keeps other metrics working on scales that err refuses. #}
        (power({{ two }}, least(greatest(labels.exact_grade, 0), 30)) - 1) / power({{ two }}, least(scale.max_grade, 30)) as stop_chance
    from labels
    cross join {{ scale }}{{ ' as scale' if scale != 'scale' }}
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
        {{ rankmart.count_where('gain > 0') }} as n_gaining,
        {{ rankmart.count_where('is_relevant') }} as n_relevant,
        {{ rankmart.count_where('is_nonrelevant') }} as n_nonrelevant
    from ideal_lists
    group by {{ by }}query_id
),
{% endmacro %}
