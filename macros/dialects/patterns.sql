{#- Whether a regular expression is found in a text. Keep to classes, groups, anchors and counts,
    which every engine reads alike. -#}
{% macro matches(text, pattern) %}
    {{ return(adapter.dispatch('rankmart_matches', 'rankmart')(text, pattern)) }}
{% endmacro %}

{% macro default__rankmart_matches(text, pattern) %}
    {{ return('regexp_like(' ~ text ~ ', ' ~ rankmart.literal(pattern) ~ ')') }}
{% endmacro %}

{% macro duckdb__rankmart_matches(text, pattern) %}
    {{ return('regexp_matches(' ~ text ~ ', ' ~ rankmart.literal(pattern) ~ ')') }}
{% endmacro %}

{% macro postgres__rankmart_matches(text, pattern) %}
    {{ return('(' ~ text ~ ' ~ ' ~ rankmart.literal(pattern) ~ ')') }}
{% endmacro %}

{% macro snowflake__rankmart_matches(text, pattern) %}
    {{ return('(regexp_substr(' ~ text ~ ', ' ~ rankmart.literal(pattern) ~ ') is not null)') }}
{% endmacro %}

{% macro bigquery__rankmart_matches(text, pattern) %}
    {{ return('regexp_contains(' ~ text ~ ', ' ~ rankmart.literal(pattern) ~ ')') }}
{% endmacro %}


{% macro replace_matches(text, pattern, replacement) %}
    {{ return('regexp_replace(' ~ text ~ ', ' ~ rankmart.literal(pattern) ~ ', ' ~ rankmart.literal(replacement)
        ~ adapter.dispatch('rankmart_replace_all_flag', 'rankmart')() ~ ')') }}
{% endmacro %}

{% macro default__rankmart_replace_all_flag() %}{{ return('') }}{% endmacro %}
{% macro duckdb__rankmart_replace_all_flag() %}{{ return(", 'g'") }}{% endmacro %}
{% macro postgres__rankmart_replace_all_flag() %}{{ return(", 'g'") }}{% endmacro %}


{#- The first part of a text that matches a pattern, or NULL. The pattern may have no groups. -#}
{% macro first_match(text, pattern) %}
    {{ return(adapter.dispatch('rankmart_first_match', 'rankmart')(text, rankmart.literal(pattern))) }}
{% endmacro %}

{% macro default__rankmart_first_match(text, pattern) %}{{ return('nullif(regexp_extract(' ~ text ~ ', ' ~ pattern ~ ", 0), '')") }}{% endmacro %}
{% macro postgres__rankmart_first_match(text, pattern) %}{{ return('substring(' ~ text ~ ' from ' ~ pattern ~ ')') }}{% endmacro %}
{% macro snowflake__rankmart_first_match(text, pattern) %}{{ return('regexp_substr(' ~ text ~ ', ' ~ pattern ~ ')') }}{% endmacro %}
{% macro bigquery__rankmart_first_match(text, pattern) %}{{ return('regexp_extract(' ~ text ~ ', ' ~ pattern ~ ')') }}{% endmacro %}
