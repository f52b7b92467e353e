{#- Whether there is a search log. A log has a row for each result shown, with the column clicked, or rows that are already
    counted as impressions and clicks. A search that found nothing is a row with no doc_id. The macros in this file count a log
    in place: a relation in the warehouse, and a file as it is loaded. `columns` maps our names to the log's. -#}

{% macro has_search_log() %}
    {% set inputs = ref('stg_rankmart__inputs') %}
    {{ return(rankmart.feature_is_on('clicks') and rankmart.is_building()
        and run_query('select 1 from ' ~ inputs ~ " where input_kind = 'clicks' limit 1").rows | length > 0) }}
{% endmacro %}


{#- Returns the relation rankmart_clicks and its columns, ready to be counted, or none if there is no such relation. -#}
{% macro logged_relation() %}
    {% set relation, events = rankmart.input_relation('clicks'), rankmart.input_relation('click_events') %}
    {% if events and not relation and rankmart.is_building() and 'clicks' not in rankmart.cli_request().get('file_kinds', []) %}
        {{ rankmart.refuse('The var rankmart_click_events needs the impressions that its clicks belong to. Point rankmart_clicks at them.', 'settings') }}
    {% endif %}
    {% set as_of = rankmart.as_of() %}
    {% if not relation %}
        {{ return(none) }}
    {% endif %}
    {% set columns = rankmart.input_columns(relation, ['doc_id', 'position'], 'rankmart_clicks') %}
    {% if not rankmart.can_query(relation) %}
        {% do columns.update({'query_id': 'query_id'}) %}
    {% elif 'query_id' not in columns and 'query_text' not in columns %}
        {{ rankmart.refuse('rankmart_clicks (' ~ relation ~ ') needs query_id or query_text. It has: ' ~ columns | join(', ') ~ '. Add or rename the column in your model.') }}
    {% endif %}
    {% set events = [events, rankmart.input_columns(events, ['search_id', 'doc_id'], 'rankmart_click_events')] if events else none %}
    {{ return(rankmart.result_pages(relation, rankmart.columns_to_count(columns), events, as_of, rankmart.settings().click_days, 'rankmart_clicks')) }}
{% endmacro %}


{#- The columns of a log that count. With a search_id and clicked, a row is one result of one search, and any counts beside it describe the item. -#}
{% macro columns_to_count(columns) %}
    {% set counts = [] if 'search_id' in columns and 'clicked' in columns else ['impressions', 'clicks'] %}
    {% set kept = {} %}
    {% for name in ['system_name', 'query_id', 'query_text', 'search_id', 'doc_id', 'position', 'page', 'page_size', 'data_date', 'clicked', 'conversion',
        'converted'] + counts if name in columns %}
        {% do kept.update({name: columns[name]}) %}
    {% endfor %}
    {% do kept.update({'clicks': kept.pop('clicked')}) if 'impressions' in kept and 'clicks' not in kept and 'clicked' in kept %}
    {{ return(kept) }}
{% endmacro %}


{#- The expressions that tell one search from another. Some trackers use an id again on another day. -#}
{% macro search_keys(columns) %}
    {% set keys = {} %}
    {% for name in ['system_name', 'query_id', 'query_text', 'search_id', 'data_date'] if name in columns %}
        {% do keys.update({name: rankmart.as_date(columns[name]) if name == 'data_date' else columns[name]}) %}
    {% endfor %}
    {{ return(keys) }}
{% endmacro %}


{#- What analytics tools write where they have no search term. The CLI reads this list too. -#}
{% macro missing_terms() %}
    {{ return(['(not set)', '(not provided)', '(other)', 'NULL', '\\N']) }}
{% endmacro %}


{#- The log's rows of the last n_days up to a date. Without n_days they go back to its start, and without a date they end with its last. -#}
{% macro log_until(relation, columns, as_of, n_days) %}
    {% if 'data_date' not in columns or not (as_of or n_days) %}
        {{ return(relation) }}
    {% elif not as_of %}
        {{ rankmart.refuse(rankmart.option('click_days') ~ ' counts back from the date of the data. Give that with ' ~ rankmart.option('as_of') ~ '.', 'settings') }}
    {% endif %}
    {% set first = rankmart.days_before(as_of, n_days - 1) if n_days else '0001-01-01' %}
    {{ return(relation ~ ' where ' ~ rankmart.as_date(columns.data_date) ~ ' between ' ~ rankmart.as_date(rankmart.literal(first))
        ~ ' and ' ~ rankmart.as_date(rankmart.literal(as_of))) }}
{% endmacro %}


{% macro is_marked(column) %}
    {{ return('cast(' ~ column ~ ' as integer) > 0') }}
{% endmacro %}


{#- Whether a row is a conversion, or none if the log does not say. The column conversion may hold a mark or an amount of money. -#}
{% macro is_converted(columns) %}
    {% if 'conversion' not in columns %}
        {{ return(rankmart.is_marked(columns.converted) if 'converted' in columns else none) }}
    {% endif %}
    {% set text = rankmart.as_text(columns.conversion) %}
    {{ return('coalesce(' ~ rankmart.try_double(text) ~ ' > 0, lower(' ~ text ~ ") in ('true', 'yes'))") }}
{% endmacro %}


{#- Selects one row per system, query, document and position, with separate counts for the build's own date. Values are
    converted after the counting, which is far quicker. -#}
{% macro counted_results(relation, columns, as_of, n_days) %}
    {%- set is_of_date = rankmart.is_on_date(columns.data_date, as_of) if as_of and 'data_date' in columns else none %}
    {%- set keys = ['system_name', 'query_id', 'query_text', 'doc_id'] %}
    {%- set shown, clicks = columns.get('impressions'), columns.get('clicks') %}
    select
        {%- for key in keys %}
        {{ rankmart.as_text(columns.get(key, 'null')) }} as {{ key }},
        {%- endfor %}
        {{ rankmart.as_double(columns.position) }} as shown_at,
        {%- if shown %}
        cast(coalesce(sum({{ shown }}), 0) as bigint) as impressions,
        cast(coalesce(sum(case when {{ shown }} > 0 then {{ clicks }} end), 0) as bigint) as clicks,
        cast(coalesce(sum(case when coalesce({{ shown }}, 0) = 0 then {{ clicks }} end), 0) as bigint) as unshown_clicks,
        {{ rankmart.count_where(shown ~ ' < 0 or ' ~ clicks ~ ' < 0 or (' ~ clicks ~ ' > ' ~ shown ~ ' and ' ~ shown ~ ' > 0)') }} as n_impossible
        {%- else %}
        count(*) as impressions,
        {{ rankmart.count_where(rankmart.is_marked(columns.get('clicked', clicks))) }} as clicks,
        cast(0 as bigint) as unshown_clicks,
        {{ rankmart.count_where('false' if 'search_id' in columns else 'cast(' ~ columns.get('clicked', clicks) ~ ' as integer) > 1') }} as n_impossible
        {%- endif %},
        {{ is_of_date or 'true' }} as is_of_date
    from {{ rankmart.log_until(relation, columns, as_of, n_days) }}
    group by {% for key in keys if key in columns %}{{ columns[key] }}, {% endfor %}{{ columns.position }} {{ ', ' ~ is_of_date if is_of_date }}
{% endmacro %}


{#- Selects one row per system, date and way in which a search went, with the number of such searches.
    A dated build counts only the searches of its date. -#}
{% macro counted_searches(relation, columns, as_of) %}
    {%- set conversion = rankmart.is_converted(columns) %}
    {%- set is_clicked = rankmart.is_marked(columns.get('clicked', columns.get('clicks'))) %}
    {%- set position = 'case when ' ~ columns.doc_id ~ ' is not null then ' ~ columns.position ~ ' end' %}
    {%- set unplaced = 'max(case when ' ~ columns.position ~ ' is null then ' ~ columns.doc_id ~ ' end)' %}
    select
        {{ rankmart.as_text('variant') }} as system_name,
        {{ rankmart.as_date('search_date') }} as data_date,
        n_results,
        n_clicks,
        {{ rankmart.as_double('first_click') }} as first_click,
        is_converted,
        has_repeats,
        count(*) as n_searches
    from (
        select
            {{ columns.get('system_name', rankmart.as_text('null')) }} as variant,
            {{ 'min(' ~ rankmart.as_date(columns.data_date) ~ ')' if 'data_date' in columns else rankmart.as_date('null') }} as search_date,
            count({{ position }}) as n_results,
            count(case when {{ is_clicked }} then {{ position }} end) as n_clicks,
            min(case when {{ is_clicked }} then {{ position }} end) as first_click,
            {{ rankmart.count_where(conversion) ~ ' > 0' if conversion else 'cast(null as boolean)' }} as is_converted,
            coalesce(count({{ position }}) > max({{ position }}) - min({{ position }}) + 1, false) as has_repeats,
            {#- A search whose only documents have no position did find something, but we cannot say what. #}
            {{ columns.search_id }} is not null and (count({{ position }}) > 0 or coalesce({{ rankmart.as_text(unplaced) }}, '') = '') as is_known
        from {{ rankmart.log_until(relation, columns, as_of, 1 if as_of else none) }}
        group by {{ rankmart.search_keys(columns).values() | join(', ') }}
    ) as searches
    where is_known
    group by variant, search_date, n_results, n_clicks, first_click, is_converted, has_repeats
{% endmacro %}


{% macro has_searches(columns) %}
    {{ return('search_id' in columns and 'impressions' not in columns) }}
{% endmacro %}


{#- The system of a log that names none. -#}
{% macro logged_system(name) %}
    {{ return('coalesce(nullif(' ~ name ~ ", ''), 'logged')") }}
{% endmacro %}


{% macro online_is_higher_better(measure) %}
    {{ return('(' ~ measure ~ " not in ('abandonment', 'zero_results'))") }}
{% endmacro %}
