{#- A search log has a row for each result shown, with clicked, or rows already counted as impressions and
    clicks. A search that found nothing is a row with no doc_id. These macros count it where it lies: a relation
    in the warehouse, and a file as it is loaded. `columns` maps our names to the log's. -#}

{% macro has_search_log() %}
    {% set inputs = ref('stg_rankmart__inputs') %}
    {{ return(rankmart.feature_is_on('clicks') and rankmart.is_building()
        and run_query('select 1 from ' ~ inputs ~ " where input_kind = 'clicks' limit 1").rows | length > 0) }}
{% endmacro %}


{% macro log_columns(relation) %}
    {% set columns = rankmart.input_columns(relation, ['doc_id', 'position'], 'rankmart_clicks') %}
    {% if not rankmart.can_query(relation) %}
        {{ return(dict(columns, query_id='query_id', clicked='clicked')) }}
    {% elif 'query_id' not in columns and 'query_text' not in columns
        or 'clicks' not in columns and ('impressions' in columns or 'clicked' not in columns) %}
        {{ rankmart.refuse('rankmart_clicks (' ~ relation ~ ') needs query_id or query_text, and either clicked, or impressions and clicks. It has: '
            ~ columns | join(', ') ~ '. Add or rename the column in your model.') }}
    {% endif %}
    {{ return(columns) }}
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


{#- Selects one row per system, query, document and position, with the build's own date apart.
    Values are converted after the counting, which is far quicker. -#}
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
        cast(0 as bigint) as n_impossible
        {%- endif %},
        {{ is_of_date or 'true' }} as is_of_date
    from {{ rankmart.log_until(relation, columns, as_of, n_days) }}
    group by {% for key in keys if key in columns %}{{ columns[key] }}, {% endfor %}{{ columns.position }} {{ ', ' ~ is_of_date if is_of_date }}
{% endmacro %}


{#- Selects one row per system, date and way in which a search went, with the number of such searches.
    A dated build counts only the searches of its date. -#}
{% macro counted_searches(relation, columns, as_of) %}
    {%- set conversion = columns.get('conversion') or columns.get('converted') %}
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
            {{ rankmart.count_where(rankmart.is_marked(conversion)) ~ ' > 0' if conversion else 'cast(null as boolean)' }} as is_converted,
            coalesce(count({{ position }}) > max({{ position }}) - min({{ position }}) + 1, false) as has_repeats,
            {#- A search whose only documents have no position did find something, but we cannot say what. #}
            {{ columns.search_id }} is not null and (count({{ position }}) > 0 or coalesce({{ rankmart.as_text(unplaced) }}, '') = '') as is_known
        from {{ rankmart.log_until(relation, columns, as_of, 1 if as_of else none) }}
        group by {% for key in ['system_name', 'query_id', 'query_text'] if key in columns %}{{ columns[key] }}, {% endfor %}{{ columns.search_id }}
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
