{{ config(enabled=rankmart.feature_is_on('clicks')) }}
{%- set relation = rankmart.input_relation('clicks') %}
{%- set table = rankmart.store_table('logged_results') %}
{%- set stored = rankmart.stored_rows(table) %}
{%- set columns = {
    'system_name': 'string', 'query_id': 'string', 'query_text': 'string', 'doc_id': 'string', 'shown_at': 'double',
    'impressions': 'bigint', 'clicks': 'bigint', 'unshown_clicks': 'bigint', 'n_impossible': 'bigint',
} %}

{{ rankmart.literal_rows(dict({'log_name': 'string'}, **columns)) }}

{% if relation %}
union all
select 'rankmart_clicks' as log_name, own.*
from ({{ rankmart.counted_results(relation, rankmart.log_columns(relation), rankmart.settings().as_of) }}) as own
{% endif %}

{% if rankmart.has_stored(table) %}
union all
select input_name as log_name, {{ columns | join(', ') }}
from ({{ stored }}) as loaded
{% endif %}
