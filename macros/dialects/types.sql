{#- The warehouse's name for one of our kinds: those below, integer, bigint, boolean, date or timestamp. -#}
{% macro type_name(kind) %}
    {% set names = {
        'string': 'varchar',
        'double': 'double',
        'exact': 'decimal(38, 18)',
        'wide_integer': 'decimal(38, 0)',
    } %}
    {{ return(adapter.dispatch('rankmart_type_names', 'rankmart')().get(kind) or names.get(kind, kind)) }}
{% endmacro %}

{% macro default__rankmart_type_names() %}
    {{ return({}) }}
{% endmacro %}

{% macro postgres__rankmart_type_names() %}
    {{ return({'string': 'text', 'double': 'double precision'}) }}
{% endmacro %}

{% macro spark__rankmart_type_names() %}
    {{ return({'string': 'string'}) }}
{% endmacro %}

{% macro bigquery__rankmart_type_names() %}
    {{ return({'string': 'string', 'double': 'float64', 'exact': 'bignumeric', 'wide_integer': 'bignumeric'}) }}
{% endmacro %}


{% macro as_text(expression) %}
    {{ return('cast(' ~ expression ~ ' as ' ~ rankmart.type_name('string') ~ ')') }}
{% endmacro %}

{% macro as_date(expression) %}
    {{ return('cast(' ~ expression ~ ' as date)') }}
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


{#- An aggregate that is NULL, not too low, when any row's figure is unknown. -#}
{% macro whole_sum(column, kind) %}
    {% set total = rankmart.exact_sum(column) if kind == 'double' else 'cast(sum(' ~ column ~ ') as bigint)' %}
    {{ return('case when count(' ~ column ~ ') = count(*) then ' ~ total ~ ' end') }}
{% endmacro %}


{% macro exact_mean(expression) %}
    {{ return(rankmart.exact_sum(expression) ~ ' / nullif(count(' ~ expression ~ '), 0)') }}
{% endmacro %}


{#- The population covariance, from exact sums. -#}
{% macro covariance(x, y) %}
    {{ return('(' ~ rankmart.exact_mean(x ~ ' * ' ~ y) ~ ' - (' ~ rankmart.exact_mean(x) ~ ') * (' ~ rankmart.exact_mean(y) ~ '))') }}
{% endmacro %}


{% macro count_where(condition) %}
    {{ return('count(case when ' ~ condition ~ ' then 1 end)') }}
{% endmacro %}


{#- Divides a part by a whole, and gives NULL when the whole is 0. -#}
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
