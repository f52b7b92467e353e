{#- Adds the model's rows to its table. Unlike an incremental model, it takes no notice of
    --full-refresh, changes nothing under --empty or --sample, and needs no strategy that adapters differ on. -#}
{% materialization rankmart_append, default %}
    {% set table = this.incorporate(type='table') %}
    {% set source = rankmart.kept_table(this) %}
    {% set existing = load_relation(source) %}
    {% set is_recorded = not flags.EMPTY and not rankmart.is_dbt_sample() %}
    {#- The model may read its own table, which has its own name again by the time that it runs. #}
    {% set rows = 'select * from (' ~ sql | replace(source | string, table | string) ~ ') as new_rows' ~ ('' if is_recorded else ' where 1 = 0') %}
    {% if existing is none %}
        {% do get_assert_columns_equivalent(sql) %}
        {% set statement_sql = 'create table ' ~ table ~ ' as ' ~ rows %}
    {% else %}
        {% set statement_sql = 'insert into ' ~ table ~ ' (' ~ model.columns | join(', ') ~ ') ' ~ rows %}
    {% endif %}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks) }}
    {% if existing is not none %}
        {% do rankmart.run_statements(rankmart.before_writing(table)) %}
        {% do rankmart.note_as_table(source) %}
        {% do rankmart.run_statements(rankmart.outdated_rows_deletion(table, model.name)) if is_recorded %}
    {% endif %}
    {% call statement('main') %}{{ statement_sql }}{% endcall %}
    {{ run_hooks(post_hooks) }}
    {% if config.get('grants') %}
        {% do apply_grants(table, config.get('grants'), should_revoke=true) %}
    {% endif %}
    {% do persist_docs(table, model) %}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}
