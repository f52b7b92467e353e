{#- The warehouse's name for string, double, exact, integer, bigint, boolean or timestamp. -#}
{% macro type_name(kind) %}
    {{ return(adapter.dispatch('type_names', 'rankmart')().get(kind, kind)) }}
{% endmacro %}

{% macro default__type_names() %}
    {{ return({'string': 'varchar', 'exact': 'decimal(38, 18)'}) }}
{% endmacro %}

{% macro postgres__type_names() %}
    {{ return({'string': 'text', 'double': 'double precision', 'exact': 'numeric(38, 18)'}) }}
{% endmacro %}

{% macro spark__type_names() %}
    {{ return({'exact': 'decimal(38, 18)'}) }}
{% endmacro %}

{% macro bigquery__type_names() %}
    {{ return({'double': 'float64', 'exact': 'bignumeric', 'integer': 'int64', 'bigint': 'int64'}) }}
{% endmacro %}


{% macro as_text(expression) %}
    {{ return('cast(' ~ expression ~ ' as ' ~ rankmart.type_name('string') ~ ')') }}
{% endmacro %}

{% macro as_double(expression) %}
    {{ return('cast(' ~ expression ~ ' as ' ~ rankmart.type_name('double') ~ ')') }}
{% endmacro %}


{#- A sum of doubles depends on the order of its rows; a sum of decimals does not. -#}
{% macro exact_sum(expression, over='') %}
    {{ return(rankmart.as_double(
        'sum(cast(' ~ expression ~ ' as ' ~ rankmart.type_name('exact') ~ ')) ' ~ over
    )) }}
{% endmacro %}


{% macro count_where(condition) %}
    {{ return('count(case when ' ~ condition ~ ' then 1 end)') }}
{% endmacro %}


{#- NULL when the whole is 0. -#}
{% macro share(part, whole) %}
    {{ return(rankmart.as_double(part) ~ ' / nullif(' ~ whole ~ ', 0)') }}
{% endmacro %}


{#- A select of literal rows, with the declared types even when there are none.
    columns maps each name to its kind. -#}
{% macro literal_rows(columns, rows=[]) %}
    {%- for row in rows or [{}] %}
    {{ 'union all' if not loop.first }}
    select
        {%- for name, kind in columns.items() %}
        cast({{ rankmart.literal(row.get(name)) }} as {{ rankmart.type_name(kind) }}) as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    {%- endfor %}
    {%- if not rows %}
    from (select 1 as one) as no_rows
    where 1 = 0
    {%- endif %}
{% endmacro %}
