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


{#- What follows FROM to read a Python model's rows. Where dbt cannot run the model, its .yml makes it
    ephemeral, so that `dbt clone` passes over it: that fails on any Python model which it has to make a
    view of. `rankmart build` then writes its table, and until it has there are no rows. -#}
{% macro python_output(name) %}
    {% set node = graph.nodes['model.rankmart.' ~ name] if execute else none %}
    {% if not node or node.config.materialized != 'ephemeral' %}
        {{ return(ref(name)) }}
    {% endif %}
    {% set table = api.Relation.create(node.database, node.schema, node.alias) %}
    {% if load_relation(table) is not none and rankmart.column_names(table) == node.columns | list %}
        {{ return(table) }}
    {% endif %}
    {{ return('(' ~ rankmart.no_rows_of(node) ~ ') as not_run') }}
{% endmacro %}


{#- Selects no rows, with the columns that a model declares. -#}
{% macro no_rows_of(node) %}
    {% set columns = {} %}
    {% for column in node.columns.values() %}
        {% do columns.update({column.name: column.data_type}) %}
    {% endfor %}
    {{ return(rankmart.literal_rows(columns)) }}
{% endmacro %}


{#- Selects the CTE `rows` for a Python model. Each row gains the settings that the model needs, as
    text, and input_hash, which changes with those and with any row. The model copies the hash to
    its output, so that readers can tell when that is stale. -#}
{% macro python_input(rows, columns, settings={}) %}
select
    {{ rows }}.*,
    {%- for name, value in settings.items() %}
    {{ rankmart.as_text(rankmart.literal(value | string)) }} as {{ name }},
    {%- endfor %}
    hashed.input_hash
from {{ rows }}
cross join (
    select {{ rankmart.hash_number(rankmart.fingerprint(columns) ~ ' || ' ~ rankmart.literal(tojson(settings))) }} as input_hash
    from {{ rows }}
) as hashed
{% endmacro %}


{#- Selects a Python model's rows, unless its input tables have changed since it ran. -#}
{% macro current_rows(output, inputs) %}
    select * from {{ output }}
    where input_hash = 0 {%- for input in inputs %} + (select coalesce(max(input_hash), 0) from {{ input }}){% endfor %}
{% endmacro %}


{#- Whether a Python model's figures belong to today's inputs. `matched` is any of its columns after
    an outer join on its current rows, and `output` is its table. -#}
{% macro statistics_status(matched, output) %}
    case
        when {{ matched }} is not null then 'current'
        when (select count(*) from {{ output }}) > 0 then 'stale: run rankmart build'
        else 'missing: run rankmart build'
    end
{% endmacro %}


{#- Logs that votes are waiting for `rankmart build`. It is not a warning, as this is normal after a bare build on such a
    target. -#}
{% macro log_python_work_due() %}
    {% set votes = ref('rankmart__votes') if rankmart.feature_is_on('judges') else none %}
    {% if votes and rankmart.is_building() and not rankmart.runs_python() %}
        {% set n_votes = run_query('select count(*) from ' ~ votes ~ " where status = 'pending'").rows[0][0] %}
        {% if n_votes %}
            {% do log('rankmart: ' ~ n_votes ~ ' votes are pending until you run `rankmart build --project-dir . --target ' ~ target.name ~ '`.', info=true) %}
        {% endif %}
    {% endif %}
{% endmacro %}
