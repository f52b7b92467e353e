{{ config(enabled=rankmart.feature_is_on('judges'), materialized='rankmart_sql_ledger') }}
{#- This model only gives the table its columns. Its materialization calls the judges, and adds the rows. #}
-- depends_on: {{ ref('int_rankmart__sql_prompts') }}, {{ ref('rankmart__settings') }}
{%- set node = rankmart.sql_ledger_node() %}
{%- if execute and node.config.materialized != 'rankmart_sql_ledger' %}
{{ rankmart.refuse('Your project makes rankmart_sql_ledger a ' ~ node.config.materialized ~ ', which would erase the paid judgments.'
    ~ ' In dbt_project.yml, move that +materialized under the name of your own project.', 'settings') }}
{%- endif %}

{{ rankmart.no_rows_of(node) }}
