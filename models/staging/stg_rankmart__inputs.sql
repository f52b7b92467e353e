{{ config(post_hook='{{ rankmart.migrate() }}') }}
{#- Every other model comes after this one, and so after these checks and the migration of the kept tables. #}
{%- do rankmart.check_warehouse() %}
{%- do rankmart.settings() %}
{%- do rankmart.check_var_names() %}
{%- do rankmart.check_store_version() %}
{%- set inputs = rankmart.current_inputs() %}
{%- do rankmart.check_features() %}
{%- do rankmart.check_dates_of_files('(' ~ inputs ~ ') as inputs') %}

{{ inputs }}
