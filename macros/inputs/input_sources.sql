{#- Where inputs come from: the user's relations, the demo's seeds, and the store of loaded files. -#}

{#- The CLI reads this list too. -#}
{% macro input_kinds() %}
    {{ return(['runs', 'qrels', 'queries', 'docs', 'judgments', 'pairs', 'audit', 'clicks']) }}
{% endmacro %}


{% macro demo_is_enabled() %}
    {{ return(var('rankmart_demo', project_name == 'rankmart') | string | lower == 'true') }}
{% endmacro %}


{#- The demo is scored when it is asked for, or when there is nothing else to score. -#}
{% macro is_demo() %}
    {% set request = rankmart.cli_request() %}
    {% if 'demo' in request or not rankmart.demo_is_enabled() %}
        {{ return(request.get('demo', false)) }}
    {% endif %}
    {% for kind in rankmart.input_kinds() if rankmart.suite_var(kind) %}
        {{ return(false) }}
    {% endfor %}
    {{ return(not rankmart.has_store() or var('rankmart_demo', false) | string | lower == 'true') }}
{% endmacro %}


{#- The relation that holds this kind of input, or none. Files named to `evaluate` replace it. -#}
{% macro input_relation(kind) %}
    {#- The CLI picks the suite after the parse, so the graph has the inputs of them all. #}
    {% for entries in rankmart.suites().values() if not execute %}
        {% do rankmart.rendered(entries.get(kind)) %}
        {% do var('rankmart_' ~ kind, none) %}
    {% endfor %}
    {% set own = rankmart.suite_var(kind) %}
    {% set seed = ref('rankmart_demo_' ~ kind) if rankmart.demo_is_enabled() and kind in ('runs', 'qrels', 'queries', 'docs', 'judgments', 'clicks') else none %}
    {% if rankmart.is_demo() %}
        {{ return(seed if kind != 'clicks' or rankmart.cli_request().get('demo_has_clicks') else none) }}
    {% endif %}
    {{ return(own if own and kind not in rankmart.cli_request().get('file_kinds', []) else none) }}
{% endmacro %}


{#- The same to select from: only the build's date's rows of a relation that has a data_date. That
    column is left out, or judges would be shown a new document each day. -#}
{% macro input_rows(kind) %}
    {% set relation, as_of = rankmart.input_relation(kind), rankmart.as_of() %}
    {% set columns = rankmart.input_columns(relation, [], 'rankmart_' ~ kind) if relation and as_of else {} %}
    {% if 'data_date' not in columns %}
        {{ return(relation) }}
    {% endif %}
    {% set column = columns.pop('data_date') %}
    {% do rankmart.check_has_date(relation, column, as_of, 'rankmart_' ~ kind) if kind in ('runs', 'qrels', 'queries', 'docs') %}
    {% set dated = relation ~ ' where ' ~ rankmart.is_on_date(column, as_of) %}
    {{ return('(select ' ~ columns.values() | join(', ') ~ ' from ' ~ dated ~ ') as dated') }}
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
    {% elif (relation | string).startswith('(') %}
        {{ return(false) }}
    {% endif %}
    {% set parts = [target.database, target.schema] + modules.re.sub('["`]', '', relation | string).split('.') %}
    {% set database = parts[-3] if parts | length > 4 else this.database %}
    {{ return(adapter.get_relation(database, parts[-2], parts[-1]) is not none) }}
{% endmacro %}
