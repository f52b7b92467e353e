{#- Refuses human grades on two scales, since the longer scale would change what the grades of the shorter one mean.
    A file shows its scale by its top grade, if it came first or has the most grades. A grade map states the scale. -#}
{% macro check_one_scale(settings) %}
    {% set inputs = rankmart.graded_inputs() | rejectattr('kind', 'eq', 'judgments') | list %}
    {% if inputs | length < 2 %}
        {{ return('') }}
    {% endif %}
    {% set scales = [] %}
    {% for kind in inputs | map(attribute='kind') | unique %}
        {% for position, top, n_grades in run_query(
            'select input_position, max(grade) as top_grade, count(*) as n_grades from (' ~ rankmart.given_votes(kind) ~ ') as votes'
            ~ ' where not is_corrected and not is_of_case group by input_position order by input_position'
        ).rows %}
            {% set input = inputs | selectattr('kind', 'eq', kind) | selectattr('position', 'eq', position) | first %}
            {% set own_map = rankmart.own_grade_map(settings, input.names) %}
            {% do scales.append({
                'kind': kind, 'name': input.names[0], 'top': top | int, 'n_grades': n_grades | int,
                'is_stated': (own_map or settings.grade_map) if input.loaded_with is none else input.loaded_with,
            }) %}
        {% endfor %}
    {% endfor %}
    {% set ordered = scales | sort(attribute='kind', reverse=true) %}
    {% set largest = scales | sort(attribute='n_grades') | last %}
    {% for short in ordered if not short.is_stated and short.top > 0 and short.kind == 'qrels' and
        (short == ordered[0] or (short == largest and short.n_grades >= rankmart.fewest_checked_pairs())) %}
        {% for long in ordered if long.top > (1 if short.top == 1 else [short.top, 3] | max if short.top <= 3 else 2 * short.top) %}
            {{ rankmart.refuse('The grades of ' ~ short.name ~ ' end at ' ~ short.top ~ ', and those of ' ~ long.name ~ ' reach ' ~ long.top
                ~ '. On one scale, the first would count as less relevant than they were meant to be. Give ' ~ short.name
                ~ ' again with a map that says what its grades mean, as in ' ~ rankmart.option('grade_map_for', short.name ~ '=0=0,1=2')
                ~ '. If both are on one scale, map each grade to itself.') }}
        {% endfor %}
    {% endfor %}
{% endmacro %}
