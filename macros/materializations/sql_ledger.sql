{#- Keeps the ledger of SQL judges, and adds this build's calls to it. It takes no notice of --full-refresh, and under
    --empty it only makes the table exist. The calls are made here and not in the model, since dbt also compiles a model
    for `compile`, `show` and `docs generate`. -#}
{% materialization rankmart_sql_ledger, default %}
    {% set table = this.incorporate(type='table') %}
    {% set existing = load_cached_relation(this) %}
    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks) }}
    {% if existing is none %}
        {% do rankmart.run_statements([get_create_table_as_sql(false, table, sql)]) %}
        {#- Without dbt_created, Snowflake's upper-case name would not match this one. #}
        {% do adapter.cache_added(table.incorporate(dbt_created=true)) %}
    {% else %}
        {% do rankmart.run_statements(rankmart.before_writing(table)) %}
        {% do rankmart.note_as_table(table) %}
    {% endif %}

    {% if rankmart.is_building() and rankmart.sql_judges() %}
        {% do adapter.create_schema(rankmart.sql_ledger()) if not rankmart.has_stored(rankmart.sql_ledger()) %}
        {% do rankmart.log_sql_estimates() %}
        {% do rankmart.call_sql_judges(rankmart.check_own_build) %}
    {% endif %}

    {% call statement('main') %}select 1 as kept{% endcall %}
    {{ run_hooks(post_hooks) }}
    {% do apply_grants(table, config.get('grants'), should_revoke=true) if config.get('grants') %}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}
