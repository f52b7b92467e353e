{#- Where inputs come from: the user's relations, the demo's seeds, and the store of loaded files. -#}

{#- The CLI reads this list too. -#}
{% macro input_kinds() %}
    {{ return(['runs', 'qrels', 'queries', 'docs', 'judgments', 'pairs', 'audit', 'clicks', 'click_events']) }}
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


{#- The rows of that relation which count in this build, as SQL that can follow FROM. -#}
{% macro input_rows(kind) %}
    {% set relation, as_of = rankmart.input_relation(kind), rankmart.as_of() %}
    {{ return(rankmart.rows_that_count(relation, kind, 'rankmart_' ~ kind, as_of) if relation else none) }}
{% endmacro %}


{#- Leaves out the rows of other dates, the closed rows of a dbt snapshot, and votes that were withdrawn. It also drops the
    column data_date, or judges would be shown a new document each day. -#}
{% macro rows_that_count(relation, kind, label, as_of=none) %}
    {% set columns, conditions = rankmart.input_columns(relation, [], label), [] %}
    {% if as_of and 'data_date' in columns %}
        {% set column = columns.pop('data_date') %}
        {% do rankmart.check_has_date(relation, column, as_of, label) if kind in ('runs', 'qrels', 'queries', 'docs') %}
        {% do conditions.append(rankmart.is_on_date(column, as_of)) %}
    {% endif %}
    {% if 'dbt_valid_to' in columns %}
        {#- A snapshot may mark its current rows with a date far ahead, in place of NULL. #}
        {% set soon = rankmart.as_date(rankmart.literal(rankmart.days_before(rankmart.started_at()[:10], -2))) %}
        {% do conditions.append('coalesce(' ~ rankmart.as_date(columns.dbt_valid_to) ~ ' > ' ~ soon ~ ', true)') %}
    {% endif %}
    {% for name, column in columns.items() if name == 'dbt_is_deleted' or (name.endswith('status') and kind in ('qrels', 'audit')) %}
        {% set words = ['true'] if name == 'dbt_is_deleted' else rankmart.withdrawn_words() %}
        {% do conditions.append('coalesce(lower(' ~ rankmart.as_text(column) ~ "), '') not in ('" ~ words | join("', '") ~ "')") %}
    {% endfor %}
    {{ return('(select ' ~ columns.values() | join(', ') ~ ' from ' ~ relation ~ ' where ' ~ conditions | join(' and ') ~ ') as counted' if conditions else relation) }}
{% endmacro %}


{#- The statuses of a vote that does not count. The CLI reads this list too. -#}
{% macro withdrawn_words() %}
    {{ return(['rejected', 'discarded', 'cancelled', 'canceled', 'skipped', 'withdrawn', 'retracted', 'revoked']) }}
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


{#- Whether the tables can be queried. `dbt compile` and `dbt docs generate` may run before anything is built. -#}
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
