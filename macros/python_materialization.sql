{#- Whether dbt itself can run our Python models on this target. -#}
{% macro runs_python() %}
    {{ return(adapter.dispatch('rankmart_runs_python', 'rankmart')()) }}
{% endmacro %}

{% macro default__rankmart_runs_python() %}
    {{ return(false) }}
{% endmacro %}

{% macro duckdb__rankmart_runs_python() %}
    {{ return(var('rankmart_python_models', true) | string | lower != 'false') }}
{% endmacro %}


{#- Gives every adapter the same graph. Where dbt cannot run the model, and under --empty, which
    would show a judge an empty ledger, the table is only made to exist: `rankmart build` fills
    it, and its readers match its rows to their current inputs. -#}
{% materialization rankmart_python, default, supported_languages=['python'] %}
    {% set table = this.incorporate(type='table') %}
    {% set existing = load_cached_relation(this) %}
    {% set is_run_here = rankmart.runs_python() and not flags.EMPTY %}
    {% set columns = {} %}
    {% for name, column in model.columns.items() %}
        {% do columns.update({name: column.data_type}) %}
    {% endfor %}

    {% set is_kept = existing is not none and not is_run_here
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


{#- Whether a Python model's figures belong to today's inputs. `matched` is its fingerprint after
    an outer join on the current one, and `output` is its table. -#}
{% macro statistics_status(matched, output) %}
    case
        when {{ matched }} is not null then 'current'
        when (select count(*) from {{ output }}) > 0 then 'stale: run rankmart build'
        else 'missing: run rankmart build'
    end
{% endmacro %}


{#- An info line, not a warning: this is the normal state after a bare build on such a target. -#}
{% macro log_python_work_due(system_metrics, votes) %}
    {% if rankmart.is_building() and not rankmart.runs_python() %}
        {% set due = run_query(
            'select (select count(*) from ' ~ system_metrics ~ " where statistics_status <> 'current') as n_means,"
            ~ ' (select count(*) from ' ~ votes ~ " where status = 'pending') as n_votes"
        ).rows[0] %}
        {% if due[0] or due[1] %}
            {% do log('rankmart: intervals and p-values are NULL' ~ (', and ' ~ due[1] ~ ' votes are pending,' if due[1] else '')
                ~ ' until you run `rankmart build --project-dir . --target ' ~ target.name ~ '`.', info=true) %}
        {% endif %}
    {% endif %}
{% endmacro %}


{#- Selects a Python model's rows, unless its inputs have changed since it ran. -#}
{% macro current_rows(output, fingerprint) %}
    select * from {{ output }}
    where fingerprint in (select fingerprint from {{ fingerprint }})
{% endmacro %}
