{% macro population_columns() %}
    {% set columns = rankmart.input_columns(ref('int_rankmart__population'), [], 'the queries') %}
    {% do columns.pop('rankmart_is_case_only', none) %}
    {{ return(columns) }}
{% endmacro %}


{#- The quoted column of the population that a setting names. -#}
{% macro query_column(columns, field, setting) %}
    {#- A file's header has its spaces turned into underscores. -#}
    {% set name = field | lower if field | lower in columns else field | lower | replace(' ', '_') %}
    {% if columns and name not in columns %}
        {{ rankmart.refuse(rankmart.option(setting, field) ~ ' names no column of the queries. They have: '
            ~ columns | join(', ') ~ '. Name one of these, or give queries that have it.', 'settings') }}
    {% endif %}
    {{ return(columns.get(name, 'query_id')) }}
{% endmacro %}


{#- A column as a stratum's name. A blank gets one too, so that strata add up to the whole. -#}
{% macro stratum(column) %}
    {{ return('coalesce(nullif(' ~ rankmart.as_text(column) ~ ", ''), '(none)')") }}
{% endmacro %}


{#- A column of traffic as a double, once every query is known to have some. -#}
{% macro traffic(columns, field, setting) %}
    {% set column = rankmart.query_column(columns, field, setting) %}
    {% set number = rankmart.try_double(rankmart.as_text(column)) %}
    {% set population = ref('int_rankmart__population') %}
    {{ rankmart.refuse_rows(
        'select query_id, ' ~ column ~ ' from ' ~ population ~ ' where not coalesce(' ~ number ~ ' between 0 and 1e300, false)',
        rankmart.option(setting, field) ~ ' needs a number of 0 or more for every query', 'Fill it in, or remove these queries.'
    ) }}
    {{ rankmart.refuse_rows(
        'select count(*) as n_queries from ' ~ population ~ ' having max(' ~ number ~ ') = 0',
        rankmart.option(setting, field) ~ ' is 0 for every query', 'Name a column that holds traffic.'
    ) }}
    {{ return(number) }}
{% endmacro %}
