{#- The date of this build's data, or none if it has no date. The first model works it out. -#}
{% macro as_of() %}
    {% set inputs, given = ref('stg_rankmart__inputs'), rankmart.settings().as_of %}
    {% if given or not rankmart.is_building() or rankmart.compared_evaluation() %}
        {{ return(given) }}
    {% endif %}
    {{ return(run_query('select max(as_of) as as_of from ' ~ inputs).rows[0][0]) }}
{% endmacro %}


{#- The latest date of the runs, or of the search log where that gives the only run. `inputs` selects the current inputs. -#}
{% macro latest_date(inputs) %}
    {% set runs, log = rankmart.input_relation('runs'), rankmart.input_relation('clicks') %}
    {% if not rankmart.is_building() %}
        {{ return(none) }}
    {% endif %}
    {% set loaded = run_query(
        'select distinct data_date from (' ~ rankmart.rows_in_current_format(rankmart.store_table('loads'), 'rankmart_store__loads') ~ ') as loads'
        ~ ' where load_id in (select load_id from (' ~ inputs ~ ") as inputs where input_kind = 'runs')"
    ).rows | map('first') | list if rankmart.has_store() else [] %}
    {% set dates = loaded | select | reject('ge', 'a') | list %}
    {% set relation = runs or (log if not loaded else none) %}
    {% set column = rankmart.input_columns(relation, [], 'rankmart_runs' if runs else 'rankmart_clicks').get('data_date') if relation %}
    {% if column %}
        {% do dates.append(run_query('select ' ~ rankmart.as_text('max(' ~ rankmart.as_date(column) ~ ')') ~ ' from ' ~ relation).rows[0][0]) %}
    {% endif %}
    {% set dates = dates | select | unique | sort %}
    {% if dates | length > 1 %}
        {{ rankmart.refuse('The runs end on different dates: ' ~ dates | join(' and ') ~ '. Choose one with ' ~ rankmart.option('as_of') ~ '.') }}
    {% endif %}
    {{ return(dates[0] if dates else none) }}
{% endmacro %}


{% macro is_on_date(column, date) %}
    {{ return(rankmart.as_date(column) ~ ' = ' ~ rankmart.as_date(rankmart.literal(date))) }}
{% endmacro %}


{#- Selects the first date from this one on which a relation has rows, as text. -#}
{% macro first_date_from(relation, column, date) %}
    {{ return('select ' ~ rankmart.as_text('min(' ~ rankmart.as_date(column) ~ ')') ~ ' from ' ~ relation
        ~ ' where ' ~ rankmart.as_date(column) ~ ' >= ' ~ rankmart.as_date(rankmart.literal(date))) }}
{% endmacro %}


{% macro check_has_date(relation, column, date, label) %}
    {% if rankmart.is_building() and not run_query('select 1 from ' ~ relation ~ ' where ' ~ rankmart.is_on_date(column, date) ~ ' limit 1').rows %}
        {% do rankmart.refuse_date(label, date, run_query(rankmart.first_date_from(relation, column, date)).rows[0][0]) %}
    {% endif %}
{% endmacro %}


{#- `backfill` reads the next date from this message. -#}
{% macro refuse_date(label, date, next_date) %}
    {{ rankmart.refuse(label ~ ' has no rows whose data_date is ' ~ date ~ '. '
        ~ ('The next date with rows is ' ~ next_date if next_date else 'It has none after that date either') ~ '. Add them, or change '
        ~ rankmart.option('as_of') ~ '. An input that holds for every date should have no data_date.', 'date') }}
{% endmacro %}


{#- A file's rows were chosen when it was loaded, for the date that the load records. -#}
{% macro check_dates_of_files(inputs) %}
    {% set as_of = rankmart.settings().as_of %}
    {% do rankmart.refuse_rows(
        'select source_file from ' ~ inputs ~ ' inner join (' ~ rankmart.rows_in_current_format(rankmart.store_table('loads'), 'rankmart_store__loads')
        ~ ") as loads on inputs.load_id = loads.load_id where data_date not in ('', '" ~ as_of ~ "')",
        'A file with a data_date was not loaded as of ' ~ as_of, 'Load it again with that date, or name it to `evaluate` or `backfill`.'
    ) if as_of and rankmart.has_store() %}
{% endmacro %}
