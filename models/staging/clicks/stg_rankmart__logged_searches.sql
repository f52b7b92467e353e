{{ config(enabled=rankmart.feature_is_on('clicks')) }}
{%- set relation, own_columns = rankmart.logged_relation() or [none, {}] %}
{%- set table = rankmart.store_table('logged_searches') %}
{%- set stored = rankmart.stored_rows(table) %}
{%- set columns = {
    'system_name': 'string', 'data_date': 'date', 'n_results': 'bigint', 'n_clicks': 'bigint', 'first_click': 'double',
    'is_converted': 'boolean', 'has_repeats': 'boolean', 'n_searches': 'bigint',
} %}

{{ rankmart.literal_rows(dict({'log_name': 'string'}, **columns)) }}

{% if rankmart.has_searches(own_columns) %}
union all
select 'rankmart_clicks' as log_name, own.*
from ({{ rankmart.counted_searches(relation, own_columns, rankmart.as_of()) }}) as own
{% endif %}

{% if rankmart.has_stored(table) %}
union all
select input_name as log_name, {{ columns | join(', ') }}
from ({{ stored }}) as loaded
{% endif %}
