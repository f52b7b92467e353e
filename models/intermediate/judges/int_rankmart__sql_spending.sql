{{ config(enabled=rankmart.feature_is_on('judges')) }}
{%- set evaluation_id = '(select max(invocation_id) from ' ~ ref('rankmart__settings') ~ ')' %}
-- depends_on: {{ ref('rankmart_sql_ledger') }}

{{ rankmart.sql_spending(rankmart.written_sql_ledger(), evaluation_id) }}
