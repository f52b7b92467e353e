{{ config(enabled=rankmart.feature_is_on('clicks')) }}
{%- set relation, own_columns = rankmart.logged_relation() or [none, {}] %}
{%- set table = rankmart.store_table('logged_results') %}
{%- set stored = rankmart.stored_rows(table) %}
{%- set columns = {
    'system_name': 'string', 'query_id': 'string', 'query_text': 'string', 'doc_id': 'string', 'shown_at': 'double',
    'impressions': 'bigint', 'clicks': 'bigint', 'unshown_clicks': 'bigint', 'n_impossible': 'bigint', 'is_of_date': 'boolean',
} %}
{%- set as_of = rankmart.as_of() %}
{%- set n_days = rankmart.settings().click_days if as_of or rankmart.is_building() else none %}

{{ rankmart.literal_rows(dict({'log_name': 'string'}, **columns)) }}

{% if relation %}
union all
select 'rankmart_clicks' as log_name, own.*
from ({{ rankmart.counted_results(relation, own_columns, as_of, n_days) }}) as own
{% endif %}

{% if rankmart.has_stored(table) %}
union all
select input_name as log_name, {{ columns | join(', ') }}
from ({{ stored }}) as loaded
{% endif %}
