{#- Adds the model's rows to its table. Unlike an incremental model, it takes no notice of
    --full-refresh, changes nothing under --empty, and needs no strategy that adapters differ on. -#}
{% materialization rankmart_append, default %}
    {% set table = this.incorporate(type='table') %}
    {% set source = rankmart.kept_table(this) %}
    {% set existing = load_relation(source) %}
    {#- The model may read its own table, which has its own name again by the time that it runs. #}
    {% set rows = 'select * from (' ~ sql | replace(source | string, table | string) ~ ') as new_rows' ~ (' where 1 = 0' if flags.EMPTY else '') %}
    {% if existing is none %}
        {% do get_assert_columns_equivalent(sql) %}
        {% set statement_sql = 'create table ' ~ table ~ ' as ' ~ rows %}
    {% else %}
        {% set statement_sql = 'insert into ' ~ table ~ ' (' ~ model.columns | join(', ') ~ ') ' ~ rows %}
    {% endif %}

    {{ run_hooks(pre_hooks) }}
    {% do rankmart.run_statements(rankmart.store_migration()) if model.name == 'rankmart__evaluations' %}
    {% do rankmart.run_statements(rankmart.before_writing(table, model.name)) %}
    {% do adapter.cache_dropped(existing) if existing is not none and existing.is_view %}
    {% do rankmart.run_statements(rankmart.outdated_rows_deletion(table, model.name)) if existing is not none and not flags.EMPTY %}
    {% call statement('main') %}{{ statement_sql }}{% endcall %}
    {{ run_hooks(post_hooks) }}
    {% if config.get('grants') %}
        {% do apply_grants(table, config.get('grants'), should_revoke=true) %}
    {% endif %}
    {% do persist_docs(table, model) %}
    {% do adapter.commit() %}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}
