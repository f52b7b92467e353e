{% macro literal(value) %}
    {% if value is none %}
        {{ return('null') }}
    {% elif value is string %}
        {{ return(adapter.dispatch('rankmart_text_literal', 'rankmart')(value)) }}
    {% endif %}
    {{ return(value | string | lower) }}
{% endmacro %}

{% macro default__rankmart_text_literal(value) %}
    {{ return("'" ~ value | replace("'", "''") ~ "'") }}
{% endmacro %}

{#- Spark replaces ${name} before it parses, inside quotes too. -#}
{% macro spark__rankmart_text_literal(value) %}
    {{ return(rankmart.backslash_literal(value) | replace('${', '\\u0024{')) }}
{% endmacro %}

{% macro backslash_literal(value) %}
    {{ return("'" ~ value | replace('\\', '\\\\') | replace("'", "\\'") | replace('\n', '\\n') | replace('\r', '\\r') ~ "'") }}
{% endmacro %}

{#- dbt-trino splits statements itself. It takes -- in a text for a comment, and \' for an escaped quote. -#}
{% macro trino__rankmart_text_literal(value) %}
    {% set plain = rankmart.default__rankmart_text_literal(value) %}
    {% set escaped = plain | replace('\\', '\\005C') | replace('--', '-\\002D') | replace('\r', '\\000D') %}
    {{ return(plain if escaped == plain else 'U&' ~ escaped) }}
{% endmacro %}

{% macro snowflake__rankmart_text_literal(value) %}
    {{ return(rankmart.backslash_literal(value)) }}
{% endmacro %}

{% macro bigquery__rankmart_text_literal(value) %}
    {{ return(rankmart.backslash_literal(value)) }}
{% endmacro %}


{#- Text that sorts by its UTF-8 bytes, whatever the database's locale. -#}
{% macro byte_order(expression) %}
    {{ return(adapter.dispatch('rankmart_byte_order', 'rankmart')(expression)) }}
{% endmacro %}

{% macro default__rankmart_byte_order(expression) %}
    {{ return(expression) }}
{% endmacro %}

{% macro postgres__rankmart_byte_order(expression) %}
    {{ return(expression ~ ' collate "C"') }}
{% endmacro %}

{% macro snowflake__rankmart_byte_order(expression) %}
    {{ return('collate(' ~ expression ~ ", '')") }}
{% endmacro %}


{#- A share as a whole percentage, rounded down so that 79.9% does not read as 80%. -#}
{% macro percent_text(expression) %}
    {{ return(rankmart.as_text('cast(floor(100 * ' ~ expression ~ ' + 1e-9) as integer)') ~ " || '%'") }}
{% endmacro %}


{#- A column named by a file's header, quoted so that a predicate finds it without quotes. -#}
{% macro identifier(name) %}
    {{ return(adapter.quote(adapter.dispatch('rankmart_unquoted_case', 'rankmart')(modules.re.sub('["`]', '_', name)))) }}
{% endmacro %}

{% macro default__rankmart_unquoted_case(name) %}{{ return(name) }}{% endmacro %}
{% macro snowflake__rankmart_unquoted_case(name) %}{{ return(name | upper) }}{% endmacro %}


{#- A number as text with four decimals. -#}
{% macro decimal_text(expression) %}
    {{ return(adapter.dispatch('rankmart_decimal_text', 'rankmart')('round(cast(' ~ expression ~ ' as ' ~ rankmart.type_name('exact') ~ '), 4)')) }}
{% endmacro %}

{% macro default__rankmart_decimal_text(rounded) %}
    {{ return(rankmart.as_text('cast(' ~ rounded ~ ' as decimal(24, 4))')) }}
{% endmacro %}

{#- BigQuery's casts drop the zeros at the end. -#}
{% macro bigquery__rankmart_decimal_text(rounded) %}
    {{ return("format('%.4f', " ~ rounded ~ ')') }}
{% endmacro %}


{#- The word at a place, counted from 1, in a text whose words are separated by single spaces. -#}
{% macro nth_word(text, place) %}
    {{ return(adapter.dispatch('rankmart_nth_word', 'rankmart')(text, place)) }}
{% endmacro %}

{% macro default__rankmart_nth_word(text, place) %}{{ return('split_part(' ~ text ~ ", ' ', " ~ place ~ ')') }}{% endmacro %}
{% macro bigquery__rankmart_nth_word(text, place) %}{{ return('split(' ~ text ~ ", ' ')[safe_ordinal(" ~ place ~ ')]') }}{% endmacro %}
