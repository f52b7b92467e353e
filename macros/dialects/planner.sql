{#- Postgres guesses the number of rows in a CTE wildly. It would then join large tables row by row, sort every result
    for a merge join, or spend longer compiling a query than running it. The settings end with the model's transaction. -#}
{% macro planner_settings() %}
    {{ return(adapter.dispatch('rankmart_planner_settings', 'rankmart')()) }}
{% endmacro %}

{% macro default__rankmart_planner_settings() %}
    {{ return('') }}
{% endmacro %}

{% macro postgres__rankmart_planner_settings() %}
    {{ return('set local enable_nestloop = off; set local enable_mergejoin = off; set local jit = off;') }}
{% endmacro %}

{% macro redshift__rankmart_planner_settings() %}
    {{ return('') }}
{% endmacro %}


{#- Postgres plans badly for a table that it has not analysed yet. -#}
{% macro refresh_planner_statistics(relation) %}
    {{ return(adapter.dispatch('rankmart_refresh_planner_statistics', 'rankmart')(relation)) }}
{% endmacro %}

{% macro default__rankmart_refresh_planner_statistics(relation) %}
    {{ return('') }}
{% endmacro %}

{% macro postgres__rankmart_refresh_planner_statistics(relation) %}
    {{ return('analyze ' ~ relation) }}
{% endmacro %}


{#- Returns the statements that index a column of a history table, so that a build reads only the dates that it needs.
    The other warehouses skip the rest without an index. -#}
{% macro index_statements(table, column) %}
    {{ return(adapter.dispatch('rankmart_index_statements', 'rankmart')(table, column)) }}
{% endmacro %}

{% macro default__rankmart_index_statements(table, column) %}
    {{ return([]) }}
{% endmacro %}

{% macro postgres__rankmart_index_statements(table, column) %}
    {% set name = 'rankmart_' ~ local_md5(table.identifier ~ column) %}
    {{ return(['create index if not exists ' ~ name ~ ' on ' ~ table ~ ' (' ~ column ~ ')'] if target.type == 'postgres' else []) }}
{% endmacro %}


{#- Ends a select whose columns are costly. Without it, Postgres computes a column again at each place that uses it. -#}
{% macro computed_once() %}
    {{ return(adapter.dispatch('rankmart_computed_once', 'rankmart')()) }}
{% endmacro %}

{% macro default__rankmart_computed_once() %}{{ return('') }}{% endmacro %}
{% macro postgres__rankmart_computed_once() %}{{ return('offset 0') }}{% endmacro %}
