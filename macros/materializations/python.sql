{#- Gives every adapter the same graph. Where dbt cannot run the model, and under --empty, which
    would show a judge an empty ledger, the table is only made to exist: `rankmart build` fills
    it, and its readers match its rows to their current inputs. dbt 2 allows no such thing, so
    there the .yml files name `table`, only so that the user's project still parses. -#}
{% materialization rankmart_python, default, supported_languages=['python'] %}
    {% set table = this.incorporate(type='table') %}
    {% set existing = load_cached_relation(this) %}
    {% set is_run_here = rankmart.runs_python() and not flags.EMPTY %}
    {% set columns = {} %}
    {% for name, column in model.columns.items() %}
        {% do columns.update({name: column.data_type}) %}
    {% endfor %}

    {% set is_kept = existing is not none and not existing.is_view and not is_run_here
        and adapter.get_columns_in_relation(existing) | map(attribute='name') | map('lower') | list == columns | list %}
    {% if existing is not none and not is_kept %}
        {% do adapter.drop_relation(existing) %}
    {% endif %}

    {% if is_run_here %}
        {% call statement('main', language='python', auto_begin=false) -%}
            {{- create_table_as(false, table, compiled_code, 'python') }}
        {%- endcall %}
    {% else %}
        {% call statement('main') %}
            {% if is_kept %}
                select 1 as kept
            {% else %}
                create table {{ table }} as {{ rankmart.literal_rows(columns) }}
            {% endif %}
        {% endcall %}
        {% do adapter.commit() %}
    {% endif %}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}
