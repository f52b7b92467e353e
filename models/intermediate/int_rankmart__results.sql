{%- set pool_depth = rankmart.pool_depth(rankmart.settings()) %}

with queries as (
    select query_id from {{ ref('rankmart__queries') }}
),

labelled as (
    select query_id, doc_id from {{ ref('int_rankmart__gold') }}
    {%- if rankmart.feature_is_on('audit') %}
    union distinct
    select query_id, doc_id from {{ ref('stg_rankmart__audit_votes') }}
    {%- endif %}
    {%- if rankmart.feature_is_on('judges') %}
    union distinct
    select query_id, doc_id from {{ ref('rankmart__pool') }}
    {%- endif %}
),

{#- Runs can be very long, and a result below the pool matters only if it has a label. #}
{%- for name, condition in [
    ('top_results', 'rank <= ' ~ pool_depth),
    ('deep_results', 'rank > ' ~ pool_depth ~ ' and doc_id in (select doc_id from labelled)'),
] %}

{{ name }} as (
    {{ rankmart.given_results(condition) }}
    {%- if rankmart.feature_is_on('fusion') %}
    union all
    select system_name, query_id, doc_id, rank, score from {{ ref('int_rankmart__fused_results') }}
    where {{ condition }}
    {%- endif %}
){{ ',' if loop.first }}
{%- endfor %}

select top_results.*, true as is_top
from top_results
inner join queries on top_results.query_id = queries.query_id

union all

select deep_results.*, false as is_top
from deep_results
inner join labelled on deep_results.query_id = labelled.query_id and deep_results.doc_id = labelled.doc_id
inner join queries on deep_results.query_id = queries.query_id
