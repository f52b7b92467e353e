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
