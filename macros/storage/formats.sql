{#- Every change to the layout of the kept tables, oldest first. The CLI reads this list too. Each new column has a type, and
    the SQL that gives its value in older rows. That SQL may use the columns that are listed before it. It fills every NULL in
    the column, so it must give NULL for any row in which the new format itself leaves the column NULL. -#}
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
    {
        'version': 3,
        'columns': {
            'rankmart__history': {
                'basis': ['string', "'labels'"],
                'raw_mean': ['double', "case when basis = 'labels' then mean end"],
                'raw_delta': ['double', "case when basis = 'labels' then delta end"],
                'verdict': ['string', 'null'],
                'reference_date': ['date', 'null'],
                'label_delta': ['double', 'null'],
                'mix_delta': ['double', 'null'],
            },
            'rankmart__history_labels': {
                'judge_grade': ['integer', 'null'],
                'allowance': ['double', "case when label_source = 'gold' then 0 else 1 end"],
            },
            'rankmart__history_gate': {
                'decided_at': ['timestamp', 'evaluated_at'],
                'finding': ['string', "case when reason like '%has nothing to be compared with%' then 'nothing_to_compare' else '' end"],
                'is_accepted': ['boolean', 'false'],
            },
            'rankmart_ledger': {'cache_write_tokens': ['bigint', 'null']},
            'rankmart_store__logged_results': {'is_of_date': ['boolean', 'true']},
            'rankmart_store__draws': {'draw': ['string', 'null']},
            'rankmart_store__votes': {'draw': ['string', 'null']},
            'rankmart_store__loads': {
                'order_finding': ['string', "case when notes like '%against their stated order%' then 'reversed_ranks'"
                    " when notes like '%its lists are in rising order of score%' then 'rising_scores' else '' end"],
                'data_date': ['string', "case when notes like '%whose data_date is %'"
                    " then substr(regexp_replace(notes, '^.*whose data_date is ', ''), 1, 10) else '' end"],
            },
        },
    },
]) }}
{% endmacro %}


{% macro store_format_version() %}
    {{ return(rankmart.migrations()[-1].version) }}
{% endmacro %}


{#- Lists the new columns of one table in order. Each has a name, a type and an older_value. -#}
{% macro added_columns(name) %}
    {% set columns = [] %}
    {% for migration in rankmart.migrations() %}
        {% for column, (kind, value) in migration.columns.get(name, {}).items() %}
            {% set type = rankmart.type_name(kind) %}
            {% do columns.append({'name': column, 'type': type, 'older_value': 'cast(' ~ value ~ ' as ' ~ type ~ ')'}) %}
        {% endfor %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{% macro column_names(table) %}
    {{ return(get_columns_in_query('select * from ' ~ table) | map('lower') | list) }}
{% endmacro %}


{#- Selects a kept table's rows in today's layout, whether it has been migrated wholly, in part or not at all. -#}
{% macro rows_in_current_format(table, name) %}
    {% set added = rankmart.added_columns(name) %}
    {% set so_far = namespace(source=table, columns=rankmart.column_names(table) if added else [], rows='select * from ' ~ table) %}
    {% for column in added %}
        {% set others = so_far.columns | reject('eq', column.name) | list %}
        {% set value = 'coalesce(' ~ column.name ~ ', ' ~ column.older_value ~ ')' if column.name in so_far.columns else column.older_value %}
        {% set so_far.rows = 'select ' ~ others | join(', ') ~ ', ' ~ value ~ ' as ' ~ column.name ~ ' from ' ~ so_far.source %}
        {% set so_far.source = '(' ~ so_far.rows ~ ') as earlier_format' %}
        {% set so_far.columns = others + [column.name] %}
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
