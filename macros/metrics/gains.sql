{#- What a grade is worth. Between two entries of a table, it lies on the line that joins them. -#}
{% macro gain_of(grade, gain) %}
    {% set table = rankmart.gain_table(gain) %}
    {% set branches = ['when ' ~ grade ~ ' <= 0 then 0'] %}
    {% for (low, worth), (high, next_worth) in zip(table, table[1:]) %}
        {% set slope = rankmart.as_double((next_worth - worth) / (high - low)) %}
        {% do branches.append('when ' ~ grade ~ ' < ' ~ high ~ ' then ' ~ rankmart.as_double(worth) ~ ' + (' ~ grade ~ ' - ' ~ low ~ ') * ' ~ slope) %}
    {% endfor %}
    {% if table %}
        {% do branches.append('when ' ~ grade ~ ' is not null then ' ~ rankmart.as_double(table[-1][1])) %}
    {% elif gain == 'linear' %}
        {% do branches.append('else ' ~ rankmart.as_double(grade)) %}
    {% else %}
        {% do branches.append('else power(' ~ rankmart.as_double('2') ~ ', ' ~ grade ~ ') - 1') %}
    {% endif %}
    {{ return('case ' ~ branches | join(' ') ~ ' end') }}
{% endmacro %}


{#- The setting gain as pairs of a grade and its gain, from grade 0 up. Empty unless it is a table. -#}
{% macro gain_table(gain) %}
    {% set table = [] %}
    {% for grade, worth in modules.re.findall('([0-9]+)=([^,]+)', gain) %}
        {% do table.append([grade | int, worth | float]) %}
    {% endfor %}
    {{ return(table) }}
{% endmacro %}


{#- A table of gains in one spelling, such as 0=0,1=0.1,2=1, or none if it is not valid. -#}
{% macro checked_gain_table(given) %}
    {% set table = {0: 0.0} %}
    {% for grade, worth in (rankmart.parse_mapping(given, false) or {}).items() %}
        {% if not modules.re.fullmatch('-?[0-9]{1,9}', grade) or not modules.re.fullmatch('[0-9]{0,6}[.]?[0-9]+(e-[0-9]+)?', worth)
            or table.setdefault([grade | int, 0] | max, worth | float) != worth | float %}
            {{ return(none) }}
        {% endif %}
    {% endfor %}
    {% set gains = table | dictsort | map('last') | list %}
    {% if gains != gains | sort or not 0 < gains[-1] <= 1000000 %}
        {{ return(none) }}
    {% endif %}
    {{ return(modules.re.sub('[.]0(?=,|$)', '', table | dictsort | map('join', '=') | join(','))) }}
{% endmacro %}


{#- Refuses a table of gains that lacks a whole grade which is in use. `grades` selects a column exact_grade. -#}
{% macro check_gain_table(gain, grades) %}
    {% set listed = rankmart.gain_table(gain) | map('first') | list %}
    {% do rankmart.refuse_rows(
        'select distinct cast(ceil(exact_grade) as integer) as grade from (' ~ grades ~ ') as grades where exact_grade > ' ~ listed[-1]
        ~ ' or (exact_grade > 0 and exact_grade = floor(exact_grade) and exact_grade not in (' ~ listed | join(', ') ~ '))',
        'The table of gains lacks a grade that is in use', 'Add it to ' ~ rankmart.option('gain', gain) ~ '.'
    ) if listed %}
{% endmacro %}
