{#- The rules for grades, which the CLI applies to files too. -#}

{#- A label as a number, or NULL. Judges and our own sheets grade on 0-3 already, so their numbers are
    mapped only when that is asked for. -#}
{% macro mapped_grade(written, grade_map, maps_numbers) %}
    {% set number = rankmart.try_double(written) %}
    {% if not grade_map %}
        {{ return(number) }}
    {% endif %}
    case
        {% if not maps_numbers %} when {{ number }} is not null then {{ number }} {% endif %}
        {% for label, grade in grade_map.items() %}
            {% if not modules.re.fullmatch('-?[0-9]+', grade | string) %}
                {{ rankmart.refuse('The grade map gives ' ~ label ~ ' the grade ' ~ grade ~ '. Grades are whole numbers.', 'settings') }}
            {% endif %}
            {% if modules.re.fullmatch('-?[0-9]+([.][0-9]+)?', label) %}
                when {{ number }} = {{ rankmart.as_double(label) }} then {{ grade }}
            {% else %}
                when lower(trim({{ written }})) = {{ rankmart.literal(label | lower) }} then {{ grade }}
            {% endif %}
        {% endfor %}
    end
{% endmacro %}


{% macro is_valid_grade(number, may_be_fractional=false) %}
    {{ return('coalesce(' ~ ('' if may_be_fractional else number ~ ' = floor(' ~ number ~ ') and ') ~ 'abs(' ~ number ~ ') < 2147483647, false)') }}
{% endmacro %}


{#- Selects query_id, doc_id, rater and is_final wherever one rater gives a pair different grades. -#}
{% macro conflicting_votes(votes) %}
    select query_id, doc_id, rater, is_final
    from {{ votes }}
    group by query_id, doc_id, rater, is_final
    having min(exact_grade) <> max(exact_grade)
{% endmacro %}


{#- The map that was asked for one input, or none. `names` are what the input goes by, the most particular first. -#}
{% macro own_grade_map(settings, names) %}
    {% for name in names if name in settings.grade_map_for %}
        {{ return(rankmart.checked_value('The grade map for ' ~ name, {'kind': 'mapping', 'default': {}}, settings.grade_map_for[name])) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{% macro names_of_input(kind, name, file) %}
    {% set file_name = modules.re.split('[/\\\\]', file or '')[-1] %}
    {% set stem = modules.re.sub('([.][^.]+)?([.](gz|bz2|xz|zst|zip))?$', '', file_name) %}
    {{ return([file, file_name, name.split(':')[0], stem, kind] | select | list) }}
{% endmacro %}
