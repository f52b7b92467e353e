{% macro literal(value) %}
    {% if value is none %}
        {{ return('null') }}
    {% elif value is string %}
        {{ return(adapter.dispatch('text_literal', 'rankmart')(value)) }}
    {% endif %}
    {{ return(value | string | lower) }}
{% endmacro %}

{% macro default__text_literal(value) %}
    {{ return("'" ~ value | replace("'", "''") ~ "'") }}
{% endmacro %}

{% macro spark__text_literal(value) %}
    {{ return("'" ~ value | replace('\\', '\\\\') | replace("'", "\\'") | replace('\n', '\\n') ~ "'") }}
{% endmacro %}

{% macro snowflake__text_literal(value) %}
    {{ return(rankmart.spark__text_literal(value)) }}
{% endmacro %}

{% macro bigquery__text_literal(value) %}
    {{ return(rankmart.spark__text_literal(value)) }}
{% endmacro %}


{#- Text that sorts by its UTF-8 bytes, whatever the database's locale. -#}
{% macro byte_order(expression) %}
    {{ return(adapter.dispatch('byte_order', 'rankmart')(expression)) }}
{% endmacro %}

{% macro default__byte_order(expression) %}
    {{ return(expression) }}
{% endmacro %}

{% macro postgres__byte_order(expression) %}
    {{ return(expression ~ ' collate "C"') }}
{% endmacro %}

{% macro snowflake__byte_order(expression) %}
    {{ return('collate(' ~ expression ~ ", '')") }}
{% endmacro %}


{#- The first 52 bits of a text's MD5 as a number: the same on every engine, and exact as a double. -#}
{% macro hash_number(expression) %}
    {{ return(adapter.dispatch('hex_to_number', 'rankmart')('substr(' ~ dbt.hash(expression) ~ ', 1, 13)')) }}
{% endmacro %}

{% macro default__hex_to_number(hex) %}
    {{ return("cast('0x' || " ~ hex ~ ' as bigint)') }}
{% endmacro %}

{% macro postgres__hex_to_number(hex) %}
    {{ return("cast(cast('x' || " ~ hex ~ ' as bit(52)) as bigint)') }}
{% endmacro %}

{% macro spark__hex_to_number(hex) %}
    {{ return('cast(conv(' ~ hex ~ ', 16, 10) as bigint)') }}
{% endmacro %}

{% macro snowflake__hex_to_number(hex) %}
    {{ return('to_number(' ~ hex ~ ", 'XXXXXXXXXXXXX')") }}
{% endmacro %}

{% macro trino__hex_to_number(hex) %}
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
    {% set total = 'sum(cast(' ~ rankmart.hash_number(rankmart.joined(expressions)) ~ ' as decimal(29, 0)))' %}
    {{ return(dbt.hash('coalesce(' ~ total ~ ', 0)')) }}
{% endmacro %}


{#- A share as a whole percentage, rounded down so that 79.9% does not read as 80%. -#}
{% macro percent_text(expression) %}
    {{ return(rankmart.as_text('cast(floor(100 * ' ~ expression ~ ' + 1e-9) as integer)') ~ " || '%'") }}
{% endmacro %}


{#- Whether a regular expression is found in a text. Keep to classes, groups, anchors and counts,
    which every engine reads alike. -#}
{% macro matches(text, pattern) %}
    {{ return(adapter.dispatch('matches', 'rankmart')(text, pattern)) }}
{% endmacro %}

{% macro default__matches(text, pattern) %}
    {{ return('regexp_like(' ~ text ~ ', ' ~ rankmart.literal(pattern) ~ ')') }}
{% endmacro %}

{% macro duckdb__matches(text, pattern) %}
    {{ return('regexp_matches(' ~ text ~ ', ' ~ rankmart.literal(pattern) ~ ')') }}
{% endmacro %}

{% macro postgres__matches(text, pattern) %}
    {{ return('(' ~ text ~ ' ~ ' ~ rankmart.literal(pattern) ~ ')') }}
{% endmacro %}

{% macro snowflake__matches(text, pattern) %}
    {{ return('(regexp_substr(' ~ text ~ ', ' ~ rankmart.literal(pattern) ~ ') is not null)') }}
{% endmacro %}

{% macro bigquery__matches(text, pattern) %}
    {{ return('regexp_contains(' ~ text ~ ', ' ~ rankmart.literal(pattern) ~ ')') }}
{% endmacro %}


{% macro replace_matches(text, pattern, replacement) %}
    {{ return('regexp_replace(' ~ text ~ ', ' ~ rankmart.literal(pattern) ~ ', ' ~ rankmart.literal(replacement)
        ~ adapter.dispatch('replace_all_flag', 'rankmart')() ~ ')') }}
{% endmacro %}

{% macro default__replace_all_flag() %}{{ return('') }}{% endmacro %}
{% macro duckdb__replace_all_flag() %}{{ return(", 'g'") }}{% endmacro %}
{% macro postgres__replace_all_flag() %}{{ return(", 'g'") }}{% endmacro %}


{#- A column named by a file's header, quoted so that a predicate finds it without quotes. -#}
{% macro identifier(name) %}
    {{ return(adapter.quote(adapter.dispatch('unquoted_case', 'rankmart')(modules.re.sub('["`]', '_', name)))) }}
{% endmacro %}

{% macro default__unquoted_case(name) %}{{ return(name) }}{% endmacro %}
{% macro snowflake__unquoted_case(name) %}{{ return(name | upper) }}{% endmacro %}
