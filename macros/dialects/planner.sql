{#- Postgres guesses a CTE's rows wildly. It would then sort every result for a merge join, and spend
    seconds compiling a query that takes less to run. The settings end with the model's transaction. -#}
{% macro planner_settings() %}
    {{ return(adapter.dispatch('rankmart_planner_settings', 'rankmart')()) }}
{% endmacro %}

{% macro default__rankmart_planner_settings() %}
    {{ return('') }}
{% endmacro %}

{% macro postgres__rankmart_planner_settings() %}
    {{ return('set local enable_mergejoin = off; set local jit = off;') }}
{% endmacro %}

{% macro redshift__rankmart_planner_settings() %}
    {{ return('') }}
{% endmacro %}


{#- Postgres plans nested loops over a table that it has not analysed yet. -#}
{% macro refresh_planner_statistics(relation) %}
    {{ return(adapter.dispatch('rankmart_refresh_planner_statistics', 'rankmart')(relation)) }}
{% endmacro %}

{% macro default__rankmart_refresh_planner_statistics(relation) %}
    {{ return('') }}
{% endmacro %}

{% macro postgres__rankmart_refresh_planner_statistics(relation) %}
    {{ return('analyze ' ~ relation) }}
{% endmacro %}


{#- Ends a select whose columns are costly. Without it, Postgres computes a column again at each place that uses it. -#}
{% macro computed_once() %}
    {{ return(adapter.dispatch('rankmart_computed_once', 'rankmart')()) }}
{% endmacro %}

{% macro default__rankmart_computed_once() %}{{ return('') }}{% endmacro %}
{% macro postgres__rankmart_computed_once() %}{{ return('offset 0') }}{% endmacro %}
