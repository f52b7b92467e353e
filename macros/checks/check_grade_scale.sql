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
        {{ rankmart.refuse('Gold grades reach ' ~ top_grade ~ ', and a gain of 2^' ~ top_grade ~ ' would outweigh every other grade. Map them, for example with '
            ~ rankmart.suggested_grade_map() ~ ', or use ' ~ rankmart.option('gain', 'linear') ~ ' without err.') }}
    {% endif %}
{% endmacro %}


{#- Whether the gold labels went through a grade map. A relation is mapped at each build, but a file only as it is loaded. -#}
{% macro gold_is_mapped(settings) %}
    {% set applied, unasked = [], [] %}
    {% set wanted = rankmart.whole_grades(settings.grade_map) %}
    {% for input in rankmart.graded_inputs() if input.kind == 'qrels' %}
        {% set own = rankmart.own_grade_map(settings, input.names) %}
        {% do applied.append((own or wanted) if input.loaded_with is none else input.loaded_with) %}
        {% do unasked.append(applied[-1]) if not own %}
    {% endfor %}
    {% if wanted and unasked and wanted not in unasked and 'qrels' not in rankmart.cli_request().get('file_kinds', []) %}
        {{ rankmart.refuse('The gold labels were not loaded with this grade map, and a map applies only while a file is read.'
            ~ ' Give it to `rankmart load` or `rankmart evaluate`, with the labels.', 'settings') }}
    {% endif %}
    {{ return(applied | select | list | length > 0) }}
{% endmacro %}


{#- Refuses a grade map for one input that was not applied to it, since its grades would be on the wrong scale. -#}
{% macro check_own_grade_maps(settings) %}
    {% set inputs = rankmart.graded_inputs() if settings.grade_map_for else [] %}
    {% set names = inputs | map(attribute='names') | sum(start=['qrels', 'judgments', 'audit']) %}
    {% for name in settings.grade_map_for if name not in names %}
        {{ rankmart.refuse(rankmart.option('grade_map_for') ~ ' names ' ~ name ~ ', which is not an input with grades. Name one of '
            ~ names | unique | join(', ') ~ '.', 'settings') }}
    {% endfor %}
    {#- A file that is given again with its map corrects its earlier grades. #}
    {% for input in inputs if input.loaded_with is not none and input == inputs | selectattr('names.0', 'eq', input.names[0]) | list | last %}
        {% set own = rankmart.own_grade_map(settings, input.names) %}
        {% if own and rankmart.whole_grades(own) != input.loaded_with %}
            {{ rankmart.refuse(input.names[0] ~ ' was not loaded with its grade map, which applies only while a file is read.'
                ~ ' Give it to `rankmart load` or `rankmart evaluate`, with the file.', 'settings') }}
        {% endif %}
    {% endfor %}
{% endmacro %}


{#- Returns each input with grades: its kind, its names, and the grade map that it was loaded with, which is none for a
    relation. -#}
{% macro graded_inputs() %}
    {% set inputs = [] %}
    {% for kind, name, file, load_id, stored, position in run_query(
        'select input_kind, input_name, source_file, load_id, grade_map, input_position from ' ~ ref('rankmart__inputs')
        ~ " where input_kind in ('qrels', 'judgments', 'audit') order by input_position"
    ).rows %}
        {% do inputs.append({
            'kind': kind,
            'position': position,
            'names': [kind] if load_id is none else rankmart.names_of_input(kind, name, file),
            'loaded_with': none if load_id is none else fromjson(stored or '{}'),
        }) %}
    {% endfor %}
    {{ return(inputs) }}
{% endmacro %}


{% macro whole_grades(grade_map) %}
    {{ return(dict(zip(grade_map, grade_map.values() | map('int')))) }}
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
