{#- Adds the model's rows to its table. Unlike an incremental model, it takes no notice of
    --full-refresh, adds nothing under --empty, and needs no strategy that adapters differ on. -#}
{% materialization rankmart_append, default %}
    {% set table = this.incorporate(type='table') %}
    {% set rows = 'select * from (' ~ sql ~ ') as new_rows' ~ (' where 1 = 0' if flags.EMPTY else '') %}
    {% if load_cached_relation(this) is none %}
        {% do get_assert_columns_equivalent(sql) %}
        {% set statement_sql = 'create table ' ~ table ~ ' as ' ~ rows %}
    {% else %}
        {% set statement_sql = 'insert into ' ~ table ~ ' (' ~ model.columns | join(', ') ~ ') ' ~ rows %}
    {% endif %}

    {{ run_hooks(pre_hooks) }}
    {% call statement('main') %}{{ statement_sql }}{% endcall %}
    {{ run_hooks(post_hooks) }}
    {% if config.get('grants') %}
        {% do apply_grants(table, config.get('grants'), should_revoke=true) %}
    {% endif %}
    {% do adapter.commit() %}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}
