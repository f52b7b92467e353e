{#- The rules for grades, which the CLI applies to files too. -#}

{#- A label as a number, or NULL. Judges already vote on 0-3, so the map touches only their text labels. -#}
{% macro mapped_grade(written, grade_map, is_gold) %}
    {% set number = rankmart.try_double(written) %}
    {% if not grade_map %}
        {{ return(number) }}
    {% endif %}
    case
        {% if not is_gold %} when {{ number }} is not null then {{ number }} {% endif %}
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


{% macro is_whole_grade(number) %}
    {{ return('coalesce(' ~ number ~ ' = floor(' ~ number ~ ') and abs(' ~ number ~ ') < 2147483648, false)') }}
{% endmacro %}


{#- Selects query_id, doc_id, rater and is_final wherever one rater gives a pair different grades. -#}
{% macro conflicting_votes(votes) %}
    select query_id, doc_id, rater, is_final
    from {{ votes }}
    group by query_id, doc_id, rater, is_final
    having min(grade) <> max(grade)
{% endmacro %}
