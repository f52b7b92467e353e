{%- set settings = rankmart.settings() %}
{%- set columns = rankmart.population_columns() %}
{%- if execute and not settings.sample and (settings.sample_by or settings.sample_weight) %}
    {%- do rankmart.refuse('A sample needs a size. Add ' ~ rankmart.option('sample', '200') ~ '.', 'settings') %}
{%- endif %}
{%- do rankmart.check_query_ids() %}

with population as (
    select * from {{ ref('int_rankmart__population') }}
),

scored as (
    select
        query_id,
        query_text,
        normalised_text,
        language,
        {{ rankmart.query_weight(settings, columns) }} as weight
    from population
    {%- if settings.sample %}
    where query_id in (select query_id from ({{ rankmart.sampled_queries(settings, columns) }}) as sampled)
    {%- endif %}
)

select
    query_id,
    query_text,
    normalised_text,
    language,
    weight,
    coalesce(weight / nullif(max(weight) over (), 0), weight, 1) as weight_share
from scored
