{#- Fails on each key that is repeated or has a null part. A history table with rows for each query grows large,
    so only the rows of the last evaluation are checked. Earlier builds have checked the others. -#}
{% test rankmart_grain(model, key, is_history=false) %}
select {{ key | join(', ') }}
from {{ model }}
{{ 'where ' ~ rankmart.is_of_last_evaluation(key) if is_history and execute }}
group by {{ key | join(', ') }}
having count(*) > 1 or {{ key | join(' is null or ') }} is null
{% endtest %}


{% test rankmart_one_row(model) %}
select count(*) as n_rows
from {{ model }}
having count(*) > 1
{% endtest %}


{#- A condition on the date or the fingerprint in a key. It reads no table through ref(), which would tie the test to that model. -#}
{% macro is_of_last_evaluation(key) %}
    {% set name, column = ('int_rankmart__contents', 'fingerprint') if 'fingerprint' in key else ('rankmart__settings', 'as_of_date') %}
    {% set table = rankmart.history_table(name) %}
    {% set values = [] %}
    {% for row in (run_query('select ' ~ rankmart.as_text(column) ~ ' from ' ~ table).rows if table else []) if row[0] %}
        {% do values.append(rankmart.literal(row[0]) if column == 'fingerprint' else rankmart.as_date(rankmart.literal((row[0] | string)[:10]))) %}
    {% endfor %}
    {{ return(column ~ ' in (' ~ values | join(', ') ~ ')' if values else 'true') }}
{% endmacro %}
