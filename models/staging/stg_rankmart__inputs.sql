{{ config(post_hook='{{ rankmart.migrate() }}') }}
{#- Every other model comes after this one, and so after these checks and the migration of the kept tables. #}
{%- do rankmart.check_warehouse() %}
{%- do rankmart.settings() %}
{%- do rankmart.check_var_names() %}
{%- do rankmart.check_store_version() %}
{%- set inputs = rankmart.current_inputs() %}
{%- do rankmart.check_features() %}
{%- do rankmart.check_dates_of_files('(' ~ inputs ~ ') as inputs') %}
{%- set given, latest = rankmart.settings().as_of, none if execute and rankmart.settings().as_of else rankmart.latest_date(inputs) %}

select
    inputs.*,
    {{ rankmart.as_text(rankmart.literal(rankmart.build_id())) }} as build_id,
    {{ rankmart.as_text(rankmart.literal(rankmart.suite())) }} as suite,
    {{ rankmart.as_text(rankmart.literal(given or latest)) }} as as_of,
    {{ rankmart.as_text(rankmart.literal(given)) }} as given_as_of
from ({{ inputs }}) as inputs
