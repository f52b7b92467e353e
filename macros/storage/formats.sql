{#- The CLI reads this number too. -#}
{% macro store_format_version() %}
{{ return(2) }}
{% endmacro %}


{#- The columns that format 2 added to each table, with their kinds and their values for older rows.
    The CLI reads this too. -#}
{% macro added_columns() %}
{{ return({
    'rankmart__evaluations': {
        'suite': ['string', "'default'"],
        'as_of_date': ['date', 'evaluated_at'],
    },
    'rankmart__history': {
        'suite': ['string', "'default'"],
        'as_of_date': ['date', 'evaluated_at'],
        'test_method': ['string', "case when coalesce(ci_low, p_adjusted) is not null then 'sign_flip' end"],
    },
    'rankmart__history_labels': {
        'exact_grade': ['double', 'grade'],
    },
    'rankmart_store__selections': {
        'suite': ['string', "'default'"],
    },
    'rankmart_store__votes': {
        'exact_grade': ['double', 'grade'],
    },
}) }}
{% endmacro %}


{% macro column_names(table) %}
    {{ return(get_columns_in_query('select * from ' ~ table) | map('lower') | list) }}
{% endmacro %}


{#- Selects a kept table's rows, whether it has been migrated wholly, in part or not at all. -#}
{% macro rows_in_current_format(table, name) %}
    {% set added = rankmart.added_columns().get(name) %}
    {% if not added %}
        {{ return('select * from ' ~ table) }}
    {% endif %}
    {% set existing = rankmart.column_names(table) %}
    {% set columns = existing | reject('in', added) | list %}
    {% for column, (kind, value) in added.items() %}
        {% set older = 'cast(' ~ value ~ ' as ' ~ rankmart.type_name(kind) ~ ')' %}
        {% do columns.append(('coalesce(' ~ column ~ ', ' ~ older ~ ')' if column in existing else older) ~ ' as ' ~ column) %}
    {% endfor %}
    {{ return('select ' ~ columns | join(', ') ~ ' from ' ~ table) }}
{% endmacro %}


{#- The statements that give a table the added columns. `source` holds its rows now. None of them
    removes anything, and those that were cut off are run the next time. -#}
{% macro migration(table, name, source) %}
    {% set added = rankmart.added_columns().get(name, {}) %}
    {% set missing = added | reject('in', rankmart.column_names(source)) | list if added else [] %}
    {% if rankmart.rewrites_tables() %}
        {{ return(rankmart.rewrite(table, rankmart.rows_in_current_format(source, name) | replace(source | string, table | string)) if missing else []) }}
    {% endif %}
    {% set statements, fills = [], [] %}
    {% for column, (kind, value) in added.items() %}
        {% do statements.append('alter table ' ~ table ~ ' add column ' ~ column ~ ' ' ~ rankmart.type_name(kind)) if column in missing %}
        {% do fills.append(column ~ ' = cast(' ~ value ~ ' as ' ~ rankmart.type_name(kind) ~ ')') %}
    {% endfor %}
    {% set unfilled = 'suite is null' if 'suite' in added else 'exact_grade is null and grade is not null' %}
    {% if missing or added and run_query('select 1 from ' ~ source ~ ' where ' ~ unfilled ~ ' limit 1').rows %}
        {% do statements.append('update ' ~ table ~ ' set ' ~ fills | join(', ') ~ ' where ' ~ unfilled) %}
    {% endif %}
    {{ return(statements) }}
{% endmacro %}


{#- The statements that migrate the store, and mark it so that older releases refuse it. -#}
{% macro store_migration() %}
    {% set versions, version = rankmart.store_table('versions'), rankmart.store_format_version() %}
    {% if not rankmart.has_stored(versions) or run_query('select 1 from ' ~ versions ~ ' where format_version = ' ~ version).rows %}
        {{ return([]) }}
    {% endif %}
    {{ return(
        rankmart.before_writing(rankmart.store_table('selections'), 'rankmart_store__selections')
        + rankmart.before_writing(rankmart.store_table('votes'), 'rankmart_store__votes') + rankmart.before_writing(versions)
        + ['insert into ' ~ rankmart.own_name_of(versions) ~ ' (format_version) values (' ~ version ~ ')']
    ) }}
{% endmacro %}


{% macro check_store_version() %}
    {% set versions = rankmart.store_table('versions') %}
    {% if rankmart.has_stored(versions) %}
        {{ rankmart.refuse_rows(
            'select format_version from ' ~ versions ~ ' where format_version > ' ~ rankmart.store_format_version(),
            'The inputs and the history were stored by a newer rankmart', 'Upgrade the rankmart package.'
        ) }}
    {% endif %}
{% endmacro %}
