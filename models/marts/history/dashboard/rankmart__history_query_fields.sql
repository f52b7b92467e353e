{{ config(enabled=rankmart.feature_is_on('dashboard')) }}
{%- set population = ref('int_rankmart__population') %}
{%- set columns = rankmart.published_query_columns(rankmart.settings(), rankmart.population_columns()) %}
{%- set texts = rankmart.columns_as_text(population, columns) if rankmart.is_building() else {} %}
-- depends_on: {{ ref('rankmart__history_inputs') }}

with scored as (
    select * from {{ population }}
    where query_id in (select query_id from {{ ref('rankmart__queries') }})
),

fields as (
    {{ rankmart.literal_rows({'query_id': 'string', 'field': 'string', 'value': 'string'}) }}
    {%- for name, text in texts.items() %}
    union all
    select query_id, {{ rankmart.literal(name) }} as field, {{ text }} as value from scored
    {%- endfor %}
)

select settings.suite, settings.as_of_date, fields.query_id, fields.field, fields.value, settings.invocation_id as evaluation_id
from fields
cross join (select * from {{ ref('rankmart__settings') }}) as settings
where fields.value is not null and {{ rankmart.literal(rankmart.settings().query_history_days > 0) }}
