{#- One member of a JSON object, as text. -#}
{% macro json_member(json_text, name) %}
    {{ return(adapter.dispatch('rankmart_json_member', 'rankmart')(json_text, name)) }}
{% endmacro %}

{% macro default__rankmart_json_member(json_text, name) %}
    {{ return('(cast(' ~ json_text ~ ' as json) ->> ' ~ rankmart.literal(name) ~ ')') }}
{% endmacro %}

{% macro spark__rankmart_json_member(json_text, name) %}
    {{ return('get_json_object(' ~ json_text ~ ', ' ~ rankmart.literal("$['" ~ name ~ "']") ~ ')') }}
{% endmacro %}

{% macro snowflake__rankmart_json_member(json_text, name) %}
    {{ return('json_extract_path_text(' ~ json_text ~ ', ' ~ rankmart.literal('"' ~ name ~ '"') ~ ')') }}
{% endmacro %}

{% macro bigquery__rankmart_json_member(json_text, name) %}
    {{ return('json_value(' ~ json_text ~ ', ' ~ rankmart.literal('$."' ~ name ~ '"') ~ ')') }}
{% endmacro %}

{% macro trino__rankmart_json_member(json_text, name) %}
    {{ return('json_extract_scalar(' ~ json_text ~ ', ' ~ rankmart.literal('$["' ~ name ~ '"]') ~ ')') }}
{% endmacro %}


{#- Each of a relation's columns as text, by name, whatever its type. BigQuery and Trino cannot cast
    an array, a struct or JSON, so there those are written as JSON. -#}
{% macro columns_as_text(relation, columns) %}
    {% set texts = {} %}
    {% for name, column in columns.items() %}
        {% do texts.update({name: adapter.dispatch('rankmart_any_as_text', 'rankmart')(relation, column)}) %}
    {% endfor %}
    {{ return(texts) }}
{% endmacro %}

{% macro default__rankmart_any_as_text(relation, column) %}
    {{ return(rankmart.as_text(column)) }}
{% endmacro %}

{% macro bigquery__rankmart_any_as_text(relation, column) %}
    {% set json = 'to_json_string(' ~ column ~ ')' %}
    {{ return('coalesce(json_value(' ~ json ~ '), nullif(' ~ json ~ ", 'null'))") }}
{% endmacro %}

{% macro trino__rankmart_any_as_text(relation, column) %}
    {% set types = run_query('select typeof(' ~ column ~ ') from ' ~ relation ~ ' limit 1').rows if rankmart.is_building() else [] %}
    {% if types and types[0][0] == 'varbinary' %}
        {{ return('to_hex(' ~ column ~ ')') }}
    {% endif %}
    {% set is_nested = types and modules.re.match('array|row|map|json', types[0][0]) %}
    {{ return('json_format(cast(' ~ column ~ ' as json))' if is_nested else rankmart.as_text(column)) }}
{% endmacro %}
