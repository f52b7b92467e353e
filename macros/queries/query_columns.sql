{% macro population_columns() %}
    {% set columns = rankmart.input_columns(ref('int_rankmart__population'), [], 'the queries') %}
    {% do columns.pop('rankmart_is_case_only', none) %}
    {{ return(columns) }}
{% endmacro %}


{#- The quoted column of the population that a setting names. -#}
{% macro query_column(columns, field, setting) %}
    {#- A file's header has its spaces turned into underscores. -#}
    {% set name = field | lower if field | lower in columns else field | lower | replace(' ', '_') %}
    {% if columns and name not in columns %}
        {{ rankmart.refuse(rankmart.option(setting, field) ~ ' names no column of the queries. They have: '
            ~ columns | join(', ') ~ '. Name one of these, or give queries that have it.', 'settings') }}
    {% endif %}
    {{ return(columns.get(name, 'query_id')) }}
{% endmacro %}


{#- A column as a stratum's name. A blank gets one too, so that strata add up to the whole. -#}
{% macro stratum(column) %}
    {{ return('coalesce(nullif(' ~ rankmart.as_text(column) ~ ", ''), '(none)')") }}
{% endmacro %}


{#- The name of the column that weights the queries, or none. -#}
{% macro weight_column(settings, columns) %}
    {% set name = settings.weight or ('weight' if 'weight' in columns else 'none') %}
    {{ return(none if name | lower in ('none', 'false') else name) }}
{% endmacro %}


{#- The columns of the queries that the settings use or name. No others are published. -#}
{% macro published_query_columns(settings, columns) %}
    {% set named = ['query_text', 'language', rankmart.weight_column(settings, columns), settings.sample_weight] + settings.sample_by
        + settings.stratify + (settings.stratify | join('+')).split('+') + ['traffic_band'] * rankmart.has_search_log() %}
    {% set names = named | select | map('trim') | map('lower') | map('replace', ' ', '_') | list
        + modules.re.findall('\\w+', modules.re.sub("'[^']*'", '', settings.segment.values() | join(' ') | lower)) %}
    {% set asked = [] %}
    {% for name in settings.query_column %}
        {% do asked.append(rankmart.query_column(columns, name, 'query_column')) %}
    {% endfor %}
    {% set published = {} %}
    {% for name, column in columns.items() if name != 'query_id' and (name | replace(' ', '_') in names or column in asked) %}
        {% do published.update({name: column}) %}
    {% endfor %}
    {{ return(published) }}
{% endmacro %}


{#- A query's weight in the means, or NULL. Queries that were drawn by traffic are not weighted again,
    and `rankmart sample` marks its files of those with a column. -#}
{% macro query_weight(settings, columns) %}
    {% set is_drawn_by_traffic = (settings.sample and settings.sample_weight) or 'sampled_by_traffic' in columns %}
    {% set name = rankmart.weight_column(settings, columns) %}
    {% if not name or is_drawn_by_traffic %}
        {{ return(rankmart.as_double('null')) }}
    {% endif %}
    {{ return(rankmart.traffic(columns, name, 'weight')) }}
{% endmacro %}


{#- A column of traffic as a double, once every query is known to have some. -#}
{% macro traffic(columns, field, setting) %}
    {% set column = rankmart.query_column(columns, field, setting) %}
    {% set number = rankmart.try_double(rankmart.as_text(column)) %}
    {#- A case that only an eval has counts once, unless it says otherwise. #}
    {% set number = 'case when rankmart_is_case_only and ' ~ column ~ ' is null then 1 else ' ~ number ~ ' end' %}
    {% set population = ref('int_rankmart__population') %}
    {% set way_out = ' To count every query once, set ' ~ rankmart.option('weight', 'none') ~ '.' if setting == 'weight' else '' %}
    {% do rankmart.check_thousands(column, rankmart.option(setting, field)) %}
    {{ rankmart.refuse_rows(
        'select query_id, ' ~ column ~ ' from ' ~ population ~ ' where not coalesce(' ~ number ~ ' between 0 and 1e300, false)',
        rankmart.option(setting, field) ~ ' needs a number of 0 or more for every query', 'Fill it in, or remove these queries.' ~ way_out
    ) }}
    {{ rankmart.refuse_rows(
        'select count(*) as n_queries from ' ~ population ~ ' having max(' ~ number ~ ') = 0',
        rankmart.option(setting, field) ~ ' is 0 for every query', 'Name a column that holds traffic.' ~ way_out
    ) }}
    {{ return(number) }}
{% endmacro %}


{#- In a column of text, 50.000 may be fifty or fifty thousand, unless another value shows a decimal point. -#}
{% macro check_thousands(column, asker) %}
    {% set text = 'trim(' ~ rankmart.as_text(column) ~ ')' %}
    {% set is_unclear = rankmart.matches(text, '^[1-9][0-9]{0,2}([.][0-9]{3})+$') %}
    {% set population = ref('int_rankmart__population') %}
    {% set found = run_query(
        'select min(case when ' ~ is_unclear ~ ' then ' ~ column ~ ' end) from ' ~ population
        ~ ' having ' ~ rankmart.count_where(text ~ " like '%.%' and not " ~ is_unclear) ~ ' = 0'
    ).rows if rankmart.is_building() else [] %}
    {% if found and found[0][0] is string %}
        {{ rankmart.refuse(asker ~ ' has the value ' ~ found[0][0] ~ ', in which the dot may mark thousands or decimals.'
            ~ ' Write the column without thousands separators, or with a fourth decimal.') }}
    {% endif %}
{% endmacro %}


{#- A quoted name that is not among those taken, to which it is added. -#}
{% macro free_column(name, prefix, taken) %}
    {% if name in taken %}
        {{ return(rankmart.free_column(prefix ~ name, prefix, taken)) }}
    {% endif %}
    {% do taken.append(name) %}
    {{ return(rankmart.identifier(name)) }}
{% endmacro %}
