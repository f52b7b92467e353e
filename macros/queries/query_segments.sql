{#- Selects query_id, dimension and segment for the rows of a CTE that has the population's columns. -#}
{% macro segments_of(queries) %}
    {%- set settings = rankmart.settings() %}
    {%- set columns = rankmart.population_columns() %}
    {%- for field in (['language'] + ['traffic_band'] * rankmart.has_search_log() + settings.stratify) | map('lower') | unique %}
    {{ 'union all' if not loop.first }}
    select
        query_id,
        {{ rankmart.as_text(rankmart.literal(field)) }} as dimension,
        {%- for part in ([field] if field | replace(' ', '_') in columns else field.split('+')) %}
        {{ "|| ' / ' ||" if not loop.first }} {{ rankmart.stratum(rankmart.query_column(columns, part | trim, 'stratify')) }}
        {%- endfor %} as segment
    from {{ queries }}
    {%- endfor %}

    {%- for name, predicate in settings.segment.items() %}
    union all
    select
        query_id,
        {{ rankmart.as_text("'custom'") }} as dimension,
        {{ rankmart.as_text(rankmart.literal(name)) }} as segment
    from {{ queries }}
    where (
        {{ predicate }}
    )
    {%- endfor %}
{% endmacro %}


{#- Selects the same for the scored queries, with the whole set as the dimension all. -#}
{% macro scored_segments() %}
    select query_id, dimension, segment from {{ ref('rankmart__query_segments') }}
    union all
    select query_id, 'all' as dimension, 'all' as segment from {{ ref('rankmart__queries') }}
{% endmacro %}
