{#- Adds the model's rows to its table. Unlike an incremental model, it takes no notice of
    --full-refresh, changes nothing under --empty or --sample, and needs no strategy that adapters differ on.

    The rows of an evaluation first wait in a table beside their own. The model rankmart__evaluations then adds them
    all in its transaction, so that a build which is cut off leaves no part of an evaluation in the history. -#}
{% materialization rankmart_append, default %}
    {% set table = this.incorporate(type='table') %}
    {% set source = rankmart.kept_table(this) %}
    {% set existing = load_relation(source) %}
    {% set is_recorded = not flags.EMPTY and not rankmart.is_dbt_sample() %}
    {#- The model may read its own table, which has its own name again by the time that it runs. #}
    {% set rows = 'select * from (' ~ sql | replace(source | string, table | string) ~ ') as new_rows' %}
    {% set is_new = is_recorded and 'evaluation_id' in model.columns and not rankmart.is_evaluation_recorded() %}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks) }}
    {% if existing is none %}
        {% do rankmart.run_statements([get_create_table_as_sql(false, table, rows ~ ' where 1 = 0')]) %}
    {% else %}
        {% do rankmart.run_statements(rankmart.before_writing(table)) %}
        {% do rankmart.note_as_table(source) %}
    {% endif %}
    {% for column in ['as_of_date', 'fingerprint'] if column in model.columns and 'query_id' in model.columns %}
        {% do rankmart.run_statements(rankmart.index_statements(table, column)) %}
    {% endfor %}

    {% if is_new and model.name != 'rankmart__evaluations' %}
        {% do rankmart.run_statements(['drop table if exists ' ~ rankmart.waiting_table(table)]) %}
        {% call statement('main') %}{{ rankmart.copy_as(rankmart.waiting_table(table), rows) }}{% endcall %}
    {% else %}
        {% do rankmart.run_statements(rankmart.add_waiting_rows() if is_new else []) %}
        {% do rankmart.run_statements(rankmart.outdated_rows_deletion(table, model.name) if is_recorded and existing is not none else []) %}
        {% call statement('main') %}
            insert into {{ table }} ({{ model.columns | join(', ') }}) {{ rows }} {{ '' if is_recorded else 'where 1 = 0' }}
        {% endcall %}
    {% endif %}
    {{ run_hooks(post_hooks) }}
    {% if config.get('grants') %}
        {% do apply_grants(table, config.get('grants'), should_revoke=true) %}
    {% endif %}
    {% do persist_docs(table, model) %}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}


{% macro waiting_table(table) %}
    {{ return(rankmart.sibling(table, table.identifier ~ '__waiting')) }}
{% endmacro %}


{#- Whether the evaluation in the result tables is in the history, as when rules are applied to it again. -#}
{% macro is_evaluation_recorded() %}
    {{ return(run_query(
        'select 1 from (' ~ rankmart.kept_rows('rankmart__evaluations') ~ ') as kept where evaluation_id in (' ~ rankmart.last_evaluation_id() ~ ')'
    ).rows | length > 0) }}
{% endmacro %}


{#- Returns the statements that move this evaluation's waiting rows into the history. -#}
{% macro add_waiting_rows() %}
    {% set statements = [] %}
    {% for id in model.depends_on.nodes if graph.nodes[id].config.materialized == 'rankmart_append' %}
        {% set node = graph.nodes[id] %}
        {% set table = api.Relation.create(node.database, node.schema, node.alias) %}
        {% set columns = node.columns | join(', ') %}
        {% do statements.extend(rankmart.outdated_rows_deletion(table, node.name) + [
            'insert into ' ~ table ~ ' (' ~ columns ~ ') select ' ~ columns ~ ' from ' ~ rankmart.waiting_table(table)
            ~ ' where evaluation_id in (' ~ rankmart.last_evaluation_id() ~ ')',
            'drop table ' ~ rankmart.waiting_table(table),
        ]) %}
    {% endfor %}
    {{ return(statements) }}
{% endmacro %}
