{#- Every change to the layout of the kept tables, oldest first. The CLI reads this list as a Python
    literal, so keep it free of expressions.

    Each new column has a type, and the SQL that gives its value in older rows. That SQL may use the
    columns of earlier versions. It fills every NULL in the column, so it must give NULL for any row
    in which the new format itself leaves the column NULL. -#}
{% macro migrations() %}
{{ return([
    {
        'version': 2,
        'columns': {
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
        },
    },
]) }}
{% endmacro %}


{% macro store_format_version() %}
    {{ return(rankmart.migrations()[-1].version) }}
{% endmacro %}


{#- Lists the new columns of one table, version by version. Each column has a name, a type and an older_value. -#}
{% macro added_columns(name) %}
    {% set versions = [] %}
    {% for migration in rankmart.migrations() if name in migration.columns %}
        {% do versions.append([]) %}
        {% for column, (kind, value) in migration.columns[name].items() %}
            {% set type = rankmart.type_name(kind) %}
            {% do versions[-1].append({'name': column, 'type': type, 'older_value': 'cast(' ~ value ~ ' as ' ~ type ~ ')'}) %}
        {% endfor %}
    {% endfor %}
    {{ return(versions) }}
{% endmacro %}


{% macro column_names(table) %}
    {{ return(get_columns_in_query('select * from ' ~ table) | map('lower') | list) }}
{% endmacro %}


{#- Selects a kept table's rows in today's layout, whether it has been migrated wholly, in part or not at all. -#}
{% macro rows_in_current_format(table, name) %}
    {% set versions = rankmart.added_columns(name) %}
    {% if not versions %}
        {{ return('select * from ' ~ table) }}
    {% endif %}
    {% set so_far = namespace(source=table, columns=rankmart.column_names(table), rows='') %}
    {% for added in versions %}
        {% set names = added | map(attribute='name') | list %}
        {% set others = so_far.columns | reject('in', names) | list %}
        {% set filled = [] %}
        {% for column in added %}
            {% set value = 'coalesce(' ~ column.name ~ ', ' ~ column.older_value ~ ')' if column.name in so_far.columns else column.older_value %}
            {% do filled.append(value ~ ' as ' ~ column.name) %}
        {% endfor %}
        {% set so_far.rows = 'select ' ~ (others + filled) | join(', ') ~ ' from ' ~ so_far.source %}
        {% set so_far.source = '(' ~ so_far.rows ~ ') as earlier_format' %}
        {% set so_far.columns = others + names %}
    {% endfor %}
    {{ return(so_far.rows) }}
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
