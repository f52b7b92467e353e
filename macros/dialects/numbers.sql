{#- Converts text to a double. Text that is not a number gives NULL, and no error. -#}
{% macro try_double(text) %}
    {{ return(adapter.dispatch('rankmart_try_double', 'rankmart')(text)) }}
{% endmacro %}

{% macro default__rankmart_try_double(text) %}
    {{ return('try_cast(' ~ text ~ ' as double)') }}
{% endmacro %}

{% macro postgres__rankmart_try_double(text) %}
    {{ return('case when trim(' ~ text ~ ") ~ '^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$'"
        ~ ' then cast(' ~ text ~ ' as double precision) end') }}
{% endmacro %}

{% macro bigquery__rankmart_try_double(text) %}
    {{ return('safe_cast(' ~ text ~ ' as float64)') }}
{% endmacro %}


{% macro is_nan(number) %}
    {{ return(adapter.dispatch('rankmart_is_nan', 'rankmart')(number)) }}
{% endmacro %}

{% macro default__rankmart_is_nan(number) %}
    {{ return(number ~ ' = ' ~ rankmart.as_double("'NaN'")) }}
{% endmacro %}

{% macro bigquery__rankmart_is_nan(number) %}
    {{ return('is_nan(' ~ number ~ ')') }}
{% endmacro %}

{% macro trino__rankmart_is_nan(number) %}
    {{ return('is_nan(' ~ number ~ ')') }}
{% endmacro %}


{#- e to this power, and 0 where it no longer matters: Postgres raises an error on underflow. -#}
{% macro decayed(exponent) %}
    {{ return('case when ' ~ exponent ~ ' > -100 then exp(' ~ exponent ~ ') else 0 end') }}
{% endmacro %}
