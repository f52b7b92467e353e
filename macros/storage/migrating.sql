{#- Applies the list in formats.sql to the kept tables. A migration only adds, and the next write
    finishes one that was cut off. -#}

{#- The hook of the first model, so that all later models find the current format. -#}
{% macro migrate() %}
    {% if execute %}
        {% set tables = {} %}
        {% for migration in rankmart.migrations() %}
            {% for name in migration.columns %}
                {% set table = rankmart.kept_table_named(name) %}
                {% do tables.update({name: table}) if table and rankmart.unmigrated_columns(table, name) %}
            {% endfor %}
        {% endfor %}
        {% set plan = rankmart.migration_plan(tables) %}
        {% do rankmart.run_statements(plan.statements) %}
        {% for table in tables.values() %}
            {% do rankmart.note_as_table(table) %}
        {% endfor %}
        {% do log('rankmart: ' ~ plan.message, info=true) if plan.message %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{#- Finds a table of the store, the history or the ledger. Returns none if it does not exist. -#}
{% macro kept_table_named(name) %}
    {% if name == 'rankmart_ledger' %}
        {% set ledger = rankmart.ledger_table(rankmart.settings()) %}
        {{ return(ledger if rankmart.has_stored(ledger) else none) }}
    {% elif name.startswith('rankmart_store__') %}
        {% set table = rankmart.store_table(name | replace('rankmart_store__', '')) %}
        {{ return(table if rankmart.has_stored(table) else none) }}
    {% endif %}
    {{ return(rankmart.history_table(name)) }}
{% endmacro %}


{#- Returns the `statements` that make these tables ready for writing, and a `message` if they migrate
    anything. `tables` maps rankmart's own name for each table to the existing relation. -#}
{% macro migration_plan(tables) %}
    {% set statements = rankmart.version_statements() %}
    {% set is_new_version = statements | length > 0 %}
    {% set changes = [] %}
    {% for name, table in tables.items() %}
        {% set source = rankmart.kept_table(table) %}
        {% set columns = rankmart.unmigrated_columns(source, name) %}
        {% do statements.extend(rankmart.before_writing(table)) %}
        {% if columns %}
            {% do statements.extend(rankmart.column_statements(source, name)) %}
            {% do changes.append(name ~ ' (' ~ columns | join(', ') ~ ')') %}
        {% endif %}
    {% endfor %}
    {% set message = 'Migrated the stored data to format ' ~ rankmart.store_format_version() ~ '.'
        ~ (' Added columns to ' ~ changes | join(', ') ~ '.' if changes else '') %}
    {{ return({'statements': statements, 'message': message if changes or is_new_version else none}) }}
{% endmacro %}


{#- Returns the statements that record the current version. They run first, so that an older release
    also refuses a store whose migration was cut off. -#}
{% macro version_statements() %}
    {% set versions, version = rankmart.store_table('versions'), rankmart.store_format_version() %}
    {% if not rankmart.has_stored(versions) or run_query('select 1 from ' ~ versions ~ ' where format_version >= ' ~ version).rows %}
        {{ return([]) }}
    {% endif %}
    {{ return(rankmart.before_writing(versions) + ['insert into ' ~ rankmart.own_name_of(versions) ~ ' (format_version) values (' ~ version ~ ')']) }}
{% endmacro %}


{#- Names the new columns that a table lacks. If it has them all but older rows are not filled yet, names them all. -#}
{% macro unmigrated_columns(table, name) %}
    {% set added = rankmart.added_columns(name) %}
    {% set names = added | map(attribute='name') | list %}
    {% set missing = names | reject('in', rankmart.column_names(table)) | list if names else [] %}
    {% if missing or not names %}
        {{ return(missing) }}
    {% endif %}
    {{ return(names if run_query('select 1 from ' ~ table ~ ' where ' ~ rankmart.is_unfilled(added) ~ ' limit 1').rows else []) }}
{% endmacro %}


{#- A condition that holds for a row in which one of these new columns still lacks its older value. -#}
{% macro is_unfilled(columns) %}
    {% set conditions = [] %}
    {% for column in columns %}
        {% do conditions.append('(' ~ column.name ~ ' is null and ' ~ column.older_value ~ ' is not null)') %}
    {% endfor %}
    {{ return(conditions | join(' or ')) }}
{% endmacro %}


{#- Returns the statements that add and fill a table's new columns. They follow those of before_writing,
    which give `source` its own name back. -#}
{% macro column_statements(source, name) %}
    {% set table = rankmart.own_name_of(source) %}
    {% if rankmart.rewrites_tables() %}
        {{ return(rankmart.rewrite(table, rankmart.rows_in_current_format(source, name) | replace(source | string, table | string))) }}
    {% endif %}
    {% set existing = rankmart.column_names(source) %}
    {% set additions, updates = [], [] %}
    {% for column in rankmart.added_columns(name) %}
        {% do additions.append('alter table ' ~ table ~ ' add column ' ~ column.name ~ ' ' ~ column.type) if column.name not in existing %}
        {% do updates.append('update ' ~ table ~ ' set ' ~ column.name ~ ' = ' ~ column.older_value ~ ' where ' ~ rankmart.is_unfilled([column])) %}
    {% endfor %}
    {{ return(additions + updates) }}
{% endmacro %}
