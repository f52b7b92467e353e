{#- Where inputs come from: the user's relations, the demo's seeds, and the store of loaded files. -#}

{#- The CLI reads this list too. -#}
{% macro input_kinds() %}
    {{ return(['runs', 'qrels', 'queries', 'docs', 'judgments', 'pairs', 'audit']) }}
{% endmacro %}


{#- The store gets some of its tables only with the first rows for them. -#}
{% macro has_stored(table) %}
    {{ return(execute and load_relation(table) is not none) }}
{% endmacro %}


{#- The store is written only by the CLI, so a project that never loaded a file has none. -#}
{% macro has_store() %}
    {{ return(rankmart.has_stored(source('rankmart', 'selections'))) }}
{% endmacro %}


{% macro demo_is_enabled() %}
    {{ return(var('rankmart_demo', project_name == 'rankmart') | string | lower == 'true') }}
{% endmacro %}


{#- The demo is scored when it is asked for, or when there is nothing else to score. -#}
{% macro is_demo() %}
    {% set has_store = rankmart.has_store() %}
    {% set request = rankmart.cli_request() %}
    {% if 'demo' in request or not rankmart.demo_is_enabled() %}
        {{ return(request.get('demo', false)) }}
    {% endif %}
    {% for kind in rankmart.input_kinds() if var('rankmart_' ~ kind, none) %}
        {{ return(false) }}
    {% endfor %}
    {{ return(not has_store or var('rankmart_demo', false) | string | lower == 'true') }}
{% endmacro %}


{#- The relation that holds this kind of input, or none. Files named to `evaluate` replace it. -#}
{% macro input_relation(kind) %}
    {% set own = var('rankmart_' ~ kind, none) %}
    {% set seed = ref('rankmart_demo_' ~ kind) if rankmart.demo_is_enabled() and kind in ('runs', 'qrels', 'queries', 'docs') else none %}
    {% if rankmart.is_demo() %}
        {{ return(seed) }}
    {% endif %}
    {{ return(own if own and kind not in rankmart.cli_request().get('file_kinds', []) else none) }}
{% endmacro %}


{#- A relation's columns, from lower-case name to quoted name. Refuses when a required one is absent. -#}
{% macro input_columns(relation, required, label) %}
    {% set columns = {} %}
    {% if execute and '__dbt__cte__' in relation | string %}
        {{ rankmart.refuse(label ~ ' is an ephemeral model, whose rows cannot be checked. Make it a view or a table.') }}
    {% endif %}
    {% if not rankmart.can_query(relation) %}
        {% for name in required %}
            {% do columns.update({name: name}) %}
        {% endfor %}
        {{ return(columns) }}
    {% endif %}

    {% for name in get_columns_in_query('select * from ' ~ relation) %}
        {% do columns.update({name | lower: adapter.quote(name)}) %}
    {% endfor %}
    {% set missing = required | reject('in', columns) | list %}
    {% if missing %}
        {{ rankmart.refuse(label ~ ' (' ~ relation ~ ') has no column ' ~ missing | join(' or ')
            ~ '. It has: ' ~ columns | join(', ') ~ '. Add or rename the column in your model.') }}
    {% endif %}
    {{ return(columns) }}
{% endmacro %}


{#- `dbt compile` and `dbt docs generate` may come before anything is built. -#}
{% macro can_query(relation) %}
    {% if not execute or flags.WHICH in ('run', 'build', 'retry') %}
        {{ return(execute) }}
    {% endif %}
    {% set parts = [target.database, target.schema] + modules.re.sub('["`]', '', relation | string).split('.') %}
    {% set database = parts[-3] if parts | length > 4 else this.database %}
    {{ return(adapter.get_relation(database, parts[-2], parts[-1]) is not none) }}
{% endmacro %}


{#- The rows of a store table that belong to current inputs, with each input's name. -#}
{% macro stored_rows(table) %}
    select
        input_rows.*,
        inputs.input_kind,
        inputs.input_name,
        inputs.input_position
    from (select * from {{ table }}) as input_rows
    inner join (select * from {{ ref('stg_rankmart__inputs') }}) as inputs
        on input_rows.load_id = inputs.load_id
{% endmacro %}


{% macro check_store_version() %}
    {% set versions = source('rankmart', 'versions') %}
    {% if rankmart.has_stored(versions) %}
        {{ rankmart.refuse_rows(
            'select format_version from ' ~ versions ~ ' where format_version > ' ~ rankmart.store_format_version(),
            'The inputs and the history were stored by a newer rankmart', 'Upgrade the rankmart package.'
        ) }}
    {% endif %}
{% endmacro %}


{#- The CLI reads this number too. -#}
{% macro store_format_version() %}
{{ return(1) }}
{% endmacro %}
