{#- How the tables that outlive a build are changed. Each macro returns statements, which either host runs. -#}

{% macro sibling(table, name) %}
    {{ return(api.Relation.create(table.database, table.schema, name)) }}
{% endmacro %}


{#- Where a table's rows are. A rewrite that was cut off between its renames leaves them under the old name. -#}
{% macro kept_table(table) %}
    {% if not execute or not rankmart.rewrites_tables() or load_relation(table) is not none %}
        {{ return(table) }}
    {% endif %}
    {% set old = rankmart.sibling(table, table.identifier ~ '__old') %}
    {{ return(table if load_relation(old) is none else old) }}
{% endmacro %}


{% macro own_name_of(table) %}
    {{ return(rankmart.sibling(table, modules.re.sub('__old$', '', table.identifier))) }}
{% endmacro %}


{#- Makes a kept table fit to be written. A view, as `dbt clone` makes, would pass the writes on to
    another environment, so it becomes a table with a copy of its rows. -#}
{% macro before_writing(table) %}
    {% set table = rankmart.own_name_of(table) %}
    {% set source = rankmart.kept_table(table) %}
    {% set existing = load_relation(source) %}
    {% set copy = rankmart.sibling(table, table.identifier ~ '__new') %}
    {% if existing is none %}
        {{ return([]) }}
    {% elif source.identifier != table.identifier %}
        {{ return(rankmart.renaming(source, table)) }}
    {% elif existing.is_view %}
        {{ return([
            'drop table if exists ' ~ copy,
            rankmart.copy_as(copy, 'select * from ' ~ table),
            rankmart.drop_view(table),
            rankmart.copy_as(table, 'select * from ' ~ copy),
            'drop table ' ~ copy,
        ]) }}
    {% endif %}
    {{ return([]) }}
{% endmacro %}


{#- Tells dbt, which lists a schema only once, that the statements of before_writing have left a table under its own name. -#}
{% macro note_as_table(source) %}
    {% set existing, table = load_relation(source), rankmart.own_name_of(source) %}
    {% if existing.is_view or source.identifier != table.identifier %}
        {% do adapter.cache_dropped(existing) %}
        {% do adapter.cache_added(table.incorporate(type='table', dbt_created=true)) %}
    {% endif %}
{% endmacro %}


{% macro deletion(table, condition) %}
    {% set table = rankmart.own_name_of(table) %}
    {% if rankmart.rewrites_tables() %}
        {{ return(rankmart.rewrite(table, 'select * from ' ~ table ~ ' where not coalesce(' ~ condition ~ ', false)')) }}
    {% endif %}
    {{ return(['delete from ' ~ table ~ ' where ' ~ condition]) }}
{% endmacro %}


{% macro renaming(table, new_name) %}
    {% if rankmart.renames_tables() %}
        {{ return(['alter table ' ~ table ~ ' rename to ' ~ new_name]) }}
    {% endif %}
    {{ return([rankmart.copy_as(new_name, 'select * from ' ~ table), 'drop table ' ~ table]) }}
{% endmacro %}


{#- Puts the rows of a query in a table's place. At every step one table holds them all. -#}
{% macro rewrite(table, rows) %}
    {% set new, old = rankmart.sibling(table, table.identifier ~ '__new'), rankmart.sibling(table, table.identifier ~ '__old') %}
    {% if not rankmart.renames_tables() %}
        {{ return(['drop table if exists ' ~ old, rankmart.copy_as(old, rows), 'drop table ' ~ table] + rankmart.renaming(old, table)) }}
    {% endif %}
    {{ return([
        'drop table if exists ' ~ new,
        rankmart.copy_as(new, rows),
        'drop table if exists ' ~ old,
        'alter table ' ~ table ~ ' rename to ' ~ old,
        'alter table ' ~ new ~ ' rename to ' ~ table,
        'drop table ' ~ old,
    ]) }}
{% endmacro %}


{#- Runs statements under dbt, in the transaction of the model or operation. -#}
{% macro run_statements(statements) %}
    {% for sql in statements %}
        {% call statement('rankmart_step') %}{{ sql }}{% endcall %}
    {% endfor %}
{% endmacro %}
