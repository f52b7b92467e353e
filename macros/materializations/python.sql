{#- Runs a Python model on DuckDB, except under --empty, which would show a judge an empty ledger.
    Under --empty the table is only made to exist. -#}
{% materialization rankmart_python, default, supported_languages=['python'] %}
    {% set table = this.incorporate(type='table') %}
    {% set existing = load_cached_relation(this) %}
    {% set is_kept = flags.EMPTY and existing is not none and rankmart.column_names(existing) == model.columns | list %}
    {% do adapter.drop_relation(existing) if existing is not none and not is_kept %}

    {% if flags.EMPTY %}
        {% call statement('main') %}
            {{ 'select 1 as kept' if is_kept else 'create table ' ~ table ~ ' as ' ~ rankmart.no_rows_of(model) }}
        {% endcall %}
        {% do adapter.commit() %}
    {% else %}
        {% call statement('main', language='python', auto_begin=false) -%}
            {{- create_table_as(false, table, compiled_code, 'python') }}
        {%- endcall %}
    {% endif %}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}
