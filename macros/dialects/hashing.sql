{% macro md5(expression) %}
    {{ return(adapter.dispatch('rankmart_md5', 'rankmart')(rankmart.as_text(expression))) }}
{% endmacro %}

{% macro default__rankmart_md5(text) %}
    {{ return('md5(' ~ text ~ ')') }}
{% endmacro %}

{% macro bigquery__rankmart_md5(text) %}
    {{ return('to_hex(md5(' ~ text ~ '))') }}
{% endmacro %}

{% macro trino__rankmart_md5(text) %}
    {{ return('lower(to_hex(md5(to_utf8(' ~ text ~ '))))') }}
{% endmacro %}


{#- The first 52 bits of a text's MD5 as a number: the same on every engine, and exact as a double. -#}
{% macro hash_number(expression) %}
    {{ return(adapter.dispatch('rankmart_hex_to_number', 'rankmart')('substr(' ~ rankmart.md5(expression) ~ ', 1, 13)')) }}
{% endmacro %}

{% macro default__rankmart_hex_to_number(hex) %}
    {{ return("cast('0x' || " ~ hex ~ ' as ' ~ rankmart.type_name('bigint') ~ ')') }}
{% endmacro %}

{% macro postgres__rankmart_hex_to_number(hex) %}
    {{ return("cast(cast('x' || " ~ hex ~ ' as bit(52)) as bigint)') }}
{% endmacro %}

{% macro spark__rankmart_hex_to_number(hex) %}
    {{ return('cast(conv(' ~ hex ~ ', 16, 10) as bigint)') }}
{% endmacro %}

{% macro snowflake__rankmart_hex_to_number(hex) %}
    {{ return('to_number(' ~ hex ~ ", 'XXXXXXXXXXXXX')") }}
{% endmacro %}

{% macro trino__rankmart_hex_to_number(hex) %}
    {{ return('from_base(' ~ hex ~ ', 16)') }}
{% endmacro %}


{#- Several columns as one text, for hashing. -#}
{% macro joined(expressions) %}
    {% set parts = [] %}
    {% for expression in expressions %}
        {% do parts.append('coalesce(' ~ rankmart.as_text(expression) ~ ", '')") %}
    {% endfor %}
    {{ return(parts | join(' || chr(31) || ')) }}
{% endmacro %}


{#- An aggregate that changes when any row does, and not when the rows' order does. -#}
{% macro fingerprint(expressions) %}
    {% set total = 'sum(cast(' ~ rankmart.hash_number(rankmart.joined(expressions)) ~ ' as ' ~ rankmart.type_name('wide_integer') ~ '))' %}
    {{ return(rankmart.md5('coalesce(' ~ total ~ ', 0)')) }}
{% endmacro %}
