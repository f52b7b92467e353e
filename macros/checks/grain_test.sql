{#- Fails on each key that is repeated or has a null part. -#}
{% test rankmart_grain(model, key) %}
select {{ key | join(', ') }}
from {{ model }}
group by {{ key | join(', ') }}
having count(*) > 1 or {{ key | join(' is null or ') }} is null
{% endtest %}


{% test rankmart_one_row(model) %}
select count(*) as n_rows
from {{ model }}
having count(*) > 1
{% endtest %}
