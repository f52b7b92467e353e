{#- A table that only our own models read. It is dropped and created, without the swap by which dbt
    keeps a table readable meanwhile, and which doubles a small model's time. -#}
{% materialization rankmart_private, default %}
    {% set table = this.incorporate(type='table') %}
    {% set existing = load_cached_relation(this) %}
    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks) }}
    {#- Another build may have made the table since dbt listed the schema. #}
    {% do rankmart.check_own_build(is_before=model.name == 'stg_rankmart__inputs') if existing is none %}
    {% do adapter.drop_relation(existing) if existing is not none %}
    {% call statement('main') %}{{ get_create_table_as_sql(false, table, sql) }}{% endcall %}
    {{ run_hooks(post_hooks) }}
    {% do apply_grants(table, config.get('grants'), should_revoke=true) if config.get('grants') %}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}
