{#- Refuses gold grades that would give a misleading number under these settings. -#}
{% macro check_grade_scale(settings, metrics, top_grade, has_judges) %}
    {% if top_grade is none %}
        {{ return('') }}
    {% endif %}
    {% set is_mapped = rankmart.gold_is_mapped(settings) %}
    {% if has_judges and top_grade == 1 and not is_mapped %}
        {{ rankmart.refuse('The gold labels are binary, but judges grade from 0 to 3, so a relevant gold label would count as only partly relevant. Say what 1 means with '
            ~ rankmart.option('grade_map', '0=0,1=2') ~ ' (or 0=0,1=1 if the labels are on the 0-3 scale already).') }}
    {% elif has_judges and top_grade > 3 %}
        {{ rankmart.refuse('Gold grades reach ' ~ top_grade ~ ', but judges grade from 0 to 3. Put them on one scale, for example with '
            ~ rankmart.suggested_grade_map() ~ '.') }}
    {% elif rankmart.uses_exponent(settings, metrics) and top_grade > rankmart.steepest_grade() %}
        {{ rankmart.refuse('Gold grades reach ' ~ top_grade ~ ', and a gain of 2^' ~ top_grade ~ ' would drown every other grade. Map them, for example with '
            ~ rankmart.suggested_grade_map() ~ ', or use ' ~ rankmart.option('gain', 'linear') ~ ' without err.') }}
    {% endif %}
{% endmacro %}


{#- A relation is mapped at each build, but a file only as it is loaded. -#}
{% macro gold_is_mapped(settings) %}
    {% set inputs = run_query(
        'select load_id, grade_map from ' ~ ref('rankmart__inputs') ~ " where input_kind = 'qrels'"
    ).rows %}
    {% set wanted = {} %}
    {% for label, grade in settings.grade_map.items() %}
        {% do wanted.update({label: grade | int}) %}
    {% endfor %}
    {% set applied = [] %}
    {% for load_id, stored in inputs %}
        {% do applied.append(wanted if load_id is none else fromjson(stored or '{}')) %}
    {% endfor %}
    {% if wanted and applied and wanted not in applied and 'qrels' not in rankmart.cli_request().get('file_kinds', []) %}
        {{ rankmart.refuse('The gold labels were not loaded with this grade map, and it acts only as a file is read.'
            ~ ' Give it to `rankmart load` or `rankmart evaluate`, with the labels.', 'settings') }}
    {% endif %}
    {{ return(applied | select | list | length > 0) }}
{% endmacro %}


{% macro uses_exponent(settings, metrics) %}
    {{ return(metrics | selectattr('family', 'eq', 'err') | list
        or (settings.gain == 'exponential' and metrics | selectattr('needs', 'eq', 'gain') | list)) }}
{% endmacro %}


{% macro steepest_grade() %}
    {{ return(10) }}
{% endmacro %}


{#- Spreads the grades in use evenly over 0-3. -#}
{% macro suggested_grade_map() %}
    {% set grades = run_query(
        'select distinct grade from (' ~ rankmart.human_votes('qrels') ~ ') as votes order by grade limit 12'
    ).rows | map('first') | map('int') | list %}
    {% set positive = grades | select('gt', 0) | list %}
    {% set entries = [] %}
    {% for grade in grades %}
        {% set place = positive | select('le', grade) | list | length %}
        {% do entries.append(grade ~ '=' ~ (3 * place / [positive | length, 1] | max + 0.5) | int) %}
    {% endfor %}
    {{ return(rankmart.option('grade_map', entries | join(',') ~ (',...' if grades | length == 12 else ''))) }}
{% endmacro %}
