{%- set settings = rankmart.settings() %}
{%- set columns = rankmart.population_columns() %}

with population as (
    select * from {{ ref('int_rankmart__population') }}
),

scored as (
    select * from population
    where query_id in (select query_id from {{ ref('rankmart__queries') }})
)

{% for field in (['language'] + settings.stratify) | map('lower') | unique %}
{{ 'union all' if not loop.first }}
select
    query_id,
    {{ rankmart.as_text(rankmart.literal(field)) }} as dimension,
    {{ rankmart.stratum(rankmart.query_column(columns, field, 'stratify')) }} as segment
from scored
{% endfor %}

{% for name, predicate in settings.segment.items() %}
union all
select
    query_id,
    {{ rankmart.as_text("'custom'") }} as dimension,
    {{ rankmart.as_text(rankmart.literal(name)) }} as segment
from scored
where (
    {{ predicate }}
)
{% endfor %}
