{{ config(enabled=rankmart.feature_is_on('clicks')) }}
{%- set relation = rankmart.input_relation('clicks') %}
{%- set table = rankmart.store_table('logged_results') %}
{%- set stored = rankmart.stored_rows(table) %}
{%- set columns = {
    'system_name': 'string', 'query_id': 'string', 'query_text': 'string', 'doc_id': 'string', 'shown_at': 'double',
    'impressions': 'bigint', 'clicks': 'bigint', 'unshown_clicks': 'bigint', 'n_impossible': 'bigint', 'is_of_date': 'boolean',
} %}
{%- set as_of, own_columns = rankmart.as_of(), rankmart.log_columns(relation) if relation else {} %}
{%- do rankmart.check_has_date(relation, own_columns.data_date, as_of, 'rankmart_clicks') if as_of and 'data_date' in own_columns %}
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
