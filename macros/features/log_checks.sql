{#- Makes sure that a search log looks like result pages before it is counted. A log is SQL that can follow FROM,
    together with `columns`, which maps our names to its own. -#}

{#- Returns the log and its columns, with later pages continuing the positions, with any separate clicks joined in, and with
    no search counted twice. `events` is a log of those clicks, with its columns. -#}
{% macro result_pages(log, columns, events, as_of, n_days, label) %}
    {% if not rankmart.is_building() %}
        {{ return([log, dict({'clicked': '0'}, **columns)]) }}
    {% elif events %}
        {% set log, columns = rankmart.with_clicks(log, columns, events[0], events[1], label) %}
    {% elif 'clicked' not in columns and 'clicks' not in columns %}
        {{ rankmart.refuse(label ~ ' has no column clicked. Add one' ~ (', name it with --column clicked=NAME' if label != 'rankmart_clicks' else '')
            ~ ', or give the clicks in a table of their own with ' ~ rankmart.option('click_events') ~ '.') }}
    {% endif %}
    {% do rankmart.check_has_date(log, columns.data_date, as_of, label) if as_of and 'data_date' in columns %}
    {% if 'page' in columns %}
        {% set log, columns = rankmart.with_continued_pages(log, columns, label) %}
    {% endif %}
    {% if not rankmart.has_searches(columns) %}
        {{ return([log, columns]) }}
    {% endif %}

    {% do rankmart.check_dates_of_searches(log, columns, label) if 'data_date' in columns %}
    {% set window, position = rankmart.log_until(log, columns, as_of, n_days), columns.position %}
    {% set search = rankmart.search_keys(columns) %}
    {% if not run_query(
        'select 1 from ' ~ window ~ ' group by ' ~ search.values() | join(', ')
        ~ ' having count(' ~ columns.search_id ~ ') > coalesce(max(' ~ position ~ ') - min(' ~ position ~ '), 0) + 1 limit 1'
    ).rows %}
        {{ return([log, columns]) }}
    {% endif %}

    {#- Exports overlap, and some trackers write a second row for a click. Rows that name no search cannot be told apart. #}
    {% set keys = dict(search, doc_id=columns.doc_id, position=position) %}
    {% set marks = {'clicked': rankmart.is_marked(columns.get('clicked', columns.get('clicks')))} %}
    {% do marks.update({'converted': rankmart.is_converted(columns)} if rankmart.is_converted(columns) else {}) %}
    {% set distinct_rows %}
        {%- for is_named in [true, false] %}
        {{ 'union all' if not is_named }}
        select
            {% for name, column in keys.items() %}{{ column }} as {{ rankmart.identifier(name) }}, {% endfor %}
            {% for name, mark in marks.items() %}{{ 'max' if is_named }}(case when {{ mark }} then 1 else 0 end) as {{ name }}{{ ', ' if not loop.last }}{% endfor %}
        from (select * from {{ window }}) as logged
        where {{ columns.search_id }} is {{ 'not null group by ' ~ range(1, keys | length + 1) | join(', ') if is_named else 'null' }}
        {%- endfor %}
    {% endset %}
    {{ return(['(' ~ distinct_rows ~ ') as distinct_rows', rankmart.own_columns(keys | list + marks | list)]) }}
{% endmacro %}


{#- The columns of a log that has our own names. -#}
{% macro own_columns(names) %}
    {% set columns = {} %}
    {% for name in names %}
        {% do columns.update({name: rankmart.identifier(name)}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{#- Selects a log's columns under our names, with `changed` in the place of some. -#}
{% macro renamed_log(log, columns, changed) %}
    {% set parts = [] %}
    {% for name, column in dict(columns, **changed).items() %}
        {% do parts.append(column ~ ' as ' ~ rankmart.identifier(name)) %}
    {% endfor %}
    {{ return('select ' ~ parts | join(', ') ~ ' from ' ~ log) }}
{% endmacro %}


{#- Marks each impression that has a row in `events`. A click that matches no impression is kept as a row with no position. -#}
{% macro with_clicks(log, columns, events, theirs, label) %}
    {% if 'search_id' not in columns or 'impressions' in columns %}
        {{ rankmart.refuse(label ~ ' needs a search_id and one row for each result shown, so that ' ~ rankmart.option('click_events') ~ ' can be joined to it.') }}
    {% endif %}
    {% set kept = {} %}
    {% for name, column in columns.items() if name not in ('clicked', 'clicks') %}
        {% do kept.update({name: rankmart.as_text(column) if name in ('search_id', 'doc_id') else column}) %}
    {% endfor %}
    {% set own, converted = rankmart.own_columns(kept), rankmart.is_converted(theirs) %}
    {% set rows %}
        select
            {%- for name, column in own.items() %}
            {{ 'coalesce(shown.' ~ column ~ ', clicks.' ~ name ~ ')' if name in ('search_id', 'doc_id') else 'shown.' ~ column }} as {{ column }},
            {%- endfor %}
            {{ 'clicks.has_converted as converted,' if converted and not rankmart.is_converted(columns) }}
            case when clicks.search_id is null then 0 else 1 end as clicked
        from ({{ rankmart.renamed_log(log, kept, {}) }}) as shown
        full outer join (
            select
                {{ rankmart.as_text(theirs.search_id) }} as search_id,
                {{ rankmart.as_text(theirs.doc_id) }} as doc_id,
                max(case when {{ converted or 'false' }} then 1 else 0 end) as has_converted
            from {{ events }}
            where {{ theirs.search_id }} is not null {{ 'and ' ~ rankmart.is_marked(theirs.clicked) if 'clicked' in theirs }}
            group by 1, 2
        ) as clicks
            on shown.{{ own.search_id }} = clicks.search_id and shown.{{ own.doc_id }} = clicks.doc_id
    {% endset %}
    {{ return(['(' ~ rows ~ ') as joined', dict(own, clicked='clicked', **({'converted': 'converted'} if converted and not rankmart.is_converted(columns) else {}))]) }}
{% endmacro %}


{#- Where positions start again on each page, only a column page_size can say where a later page begins. -#}
{% macro with_continued_pages(log, columns, label) %}
    {% set page = rankmart.try_double(rankmart.as_text(columns.page)) %}
    {% set tops = run_query(
        'select ' ~ page ~ ', min(' ~ columns.position ~ ') from ' ~ log ~ ' where ' ~ columns.position ~ ' is not null and ' ~ page ~ ' is not null group by 1 order by 1'
    ).rows %}
    {% if tops | length < 2 or tops[1][1] > tops[0][1] %}
        {{ return([log, columns]) }}
    {% elif 'page_size' not in columns %}
        {{ rankmart.refuse('In ' ~ label ~ ', positions start again on each page, so the top of page 2 would count as the top of the list.'
            ~ ' Add a column page_size, or let the positions continue from page to page, or keep only the rows of the first page.') }}
    {% endif %}
    {% set position = columns.position ~ ' + coalesce((' ~ page ~ ' - ' ~ tops[0][0] ~ ') * ' ~ columns.page_size ~ ', 0)' %}
    {{ return(['(' ~ rankmart.renamed_log(log, columns, {'position': position}) ~ ') as continued', rankmart.own_columns(columns)]) }}
{% endmacro %}


{#- The results of one search share their date. If they mostly do not, the date belongs to the item. The first rows are enough to tell. -#}
{% macro check_dates_of_searches(log, columns, label) %}
    {% set search = rankmart.search_keys(columns) %}
    {% set day = search.pop('data_date') %}
    {% set n_mixed, n_searches = run_query(
        'select ' ~ rankmart.count_where('n_dates > 1 and n_rows = n_positions') ~ ' as n_mixed, count(*) as n_searches from (select count(distinct ' ~ day
        ~ ') as n_dates, count(*) as n_rows, count(distinct ' ~ columns.position ~ ') as n_positions from (select * from ' ~ log
        ~ ' limit 100000) as first_rows group by ' ~ search.values() | join(', ') ~ ' having count(*) > 1) as searches'
    ).rows[0] %}
    {% if n_mixed * 2 > n_searches %}
        {{ rankmart.refuse('In ' ~ label ~ ', the results of one search have different dates, so that date seems to belong to the item. Remove the column, or give the time of the search as data_date.') }}
    {% endif %}
{% endmacro %}


{#- Returns the logs to count, each with its columns, for files that DuckDB has as log_0, log_1 and so on. Each file has
    its `roles` and its `kind`. Files with the same columns become one log, so that a search that is in two of them counts once. -#}
{% macro log_of_files(files, as_of, n_days, label) %}
    {% set shown = files | selectattr('kind', 'eq', 'clicks') | list %}
    {% set tops, groups = [], {} %}
    {% for file in files %}
        {% set columns = {} %}
        {% for name, column in file.roles.items() %}
            {% do columns.update({'converted' if name == 'conversion' else name: '"' ~ column | replace('"', '""') ~ '"'}) %}
        {% endfor %}
        {% set table, changed = 'log_' ~ loop.index0, {'data_date': rankmart.as_date(columns.data_date)} if 'data_date' in columns else {} %}
        {% if file.kind == 'clicks' and shown | length > 1 %}
            {#- One file may count positions from 0, and another from 1. #}
            {% do changed.update({'position': columns.position ~ ' + (select (min(' ~ columns.position ~ ') = 0)::integer from ' ~ table ~ ' where ' ~ columns.doc_id ~ ' is not null)', 'file_number': loop.index}) %}
        {% endif %}
        {% set shape = columns | select('in', ['search_id', 'impressions', 'clicks', 'data_date', 'page_size']) | sort | join(' ') if file.kind == 'clicks' else 'events' %}
        {% do groups.setdefault(shape, {'selects': [], 'names': []}).selects.append(rankmart.renamed_log(table, columns, changed)) %}
        {% do groups[shape].names.extend(columns) %}
    {% endfor %}

    {% set logs = {} %}
    {% for shape, group in groups.items() %}
        {% set rows, columns = '(' ~ group.selects | join(' union all by name ') ~ ') as files', rankmart.own_columns(group.names) %}
        {#- If an id stands for different queries in two files, each file has numbered its searches separately. #}
        {% if shape != 'events' and 'events' not in groups and group.selects | length > 1 and 'search_id' in columns and run_query(
            'select 1 from ' ~ rows ~ ' where search_id is not null group by search_id having min(file_number) < max(file_number) and count(distinct '
            ~ columns.get('query_text', columns.get('query_id')) ~ ') > 1 limit 1'
        ).rows %}
            {% set rows = "(select * replace (file_number || ' ' || search_id as search_id) from " ~ rows ~ ') as numbered' %}
        {% endif %}
        {% do logs.update({shape: [rows, columns]}) %}
    {% endfor %}
    {% set events, checked = logs.pop('events', none), [] %}
    {% for rows, columns in logs.values() %}
        {% do checked.append(rankmart.result_pages(rows, columns, events, as_of, n_days, label)) %}
    {% endfor %}
    {{ return(checked) }}
{% endmacro %}
