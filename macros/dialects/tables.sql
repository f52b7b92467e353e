{#- Whether a table may have no DELETE, UPDATE or ADD COLUMN, and so is changed by copying it. -#}
{% macro rewrites_tables() %}
    {{ return(adapter.dispatch('rankmart_rewrites_tables', 'rankmart')()) }}
{% endmacro %}

{% macro default__rankmart_rewrites_tables() %}{{ return(false) }}{% endmacro %}
{% macro spark__rankmart_rewrites_tables() %}{{ return(true) }}{% endmacro %}
{% macro databricks__rankmart_rewrites_tables() %}{{ return(false) }}{% endmacro %}
{% macro trino__rankmart_rewrites_tables() %}{{ return(true) }}{% endmacro %}


{#- Whether a table can always be renamed. Under some metastores, Trino's connectors refuse that. -#}
{% macro renames_tables() %}
    {{ return(adapter.dispatch('rankmart_renames_tables', 'rankmart')()) }}
{% endmacro %}

{% macro default__rankmart_renames_tables() %}{{ return(true) }}{% endmacro %}
{% macro trino__rankmart_renames_tables() %}{{ return(false) }}{% endmacro %}


{#- The statement that makes a table from a query, where no model's settings apply. -#}
{% macro copy_as(table, rows) %}
    {{ return('create table ' ~ table ~ adapter.dispatch('rankmart_table_format', 'rankmart')() ~ ' as ' ~ rows) }}
{% endmacro %}

{% macro default__rankmart_table_format() %}{{ return('') }}{% endmacro %}
{#- Spark 3 would make a Hive text table, which breaks a row at each newline in a value. -#}
{% macro spark__rankmart_table_format() %}{{ return(' using parquet') }}{% endmacro %}
{% macro databricks__rankmart_table_format() %}{{ return('') }}{% endmacro %}


{% macro drop_view(view) %}
    {{ return(adapter.dispatch('rankmart_drop_view', 'rankmart')(view)) }}
{% endmacro %}

{% macro default__rankmart_drop_view(view) %}{{ return('drop view ' ~ view) }}{% endmacro %}
{% macro postgres__rankmart_drop_view(view) %}{{ return('drop view ' ~ view ~ ' cascade') }}{% endmacro %}


{% macro check_warehouse() %}
    {% do adapter.dispatch('rankmart_check_warehouse', 'rankmart')() if execute %}
{% endmacro %}

{% macro default__rankmart_check_warehouse() %}{% endmacro %}

{% macro redshift__rankmart_check_warehouse() %}
    {{ rankmart.refuse('rankmart does not run on Redshift, which lacks some of the SQL that it needs.', 'settings') }}
{% endmacro %}
