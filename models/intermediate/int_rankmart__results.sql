-- depends_on: {{ ref('stg_rankmart__inputs') }}
{%- set pool_depth = rankmart.pool_depth(rankmart.settings()) %}
{%- set from_relations = ref('stg_rankmart__relation_results') %}

with queries as (
    select query_id from {{ ref('rankmart__queries') }}
),

{#- Runs can be very long, and a result below the pool matters only if it has a label. #}
{%- for name, wanted in [
    ('top_results', 'rank <= ' ~ pool_depth),
    ('deep_results', 'rank > ' ~ pool_depth ~ ' and doc_id in (select doc_id from labelled)'),
] %}

{{ name }} as (
    select system_name, query_id, doc_id, rank, score from {{ from_relations }}
    where {{ wanted }}
    {%- if rankmart.has_store() %}
    union all
    select lists.input_name as system_name, lists.query_id, loaded.doc_id, loaded.rank, loaded.score
    from (select * from {{ rankmart.store_table('results') }} where {{ wanted }}) as loaded
    inner join ({{ rankmart.stored_rows(rankmart.store_table('lists')) }}) as lists
        on loaded.load_id = lists.load_id and loaded.list_number = lists.list_number
    {%- endif %}
){{ ',' if loop.first }}

{%- if loop.first %}

labelled as (
    select query_id, doc_id from {{ ref('int_rankmart__gold') }}
    {%- if rankmart.feature_is_on('audit') %}
    union distinct
    select query_id, doc_id from {{ ref('stg_rankmart__audit_votes') }}
    {%- endif %}
    {%- if rankmart.feature_is_on('judges') %}
    union distinct
    select query_id, doc_id from top_results
    {%- if rankmart.feature_is_on('evals') %}
    union distinct
    select query_id, doc_id from {{ ref('int_rankmart__later_repeats') }}
    {%- endif %}
    {%- endif %}
),
{%- endif %}
{%- endfor %}

select top_results.*, true as is_top
from top_results
inner join queries on top_results.query_id = queries.query_id

union all

select deep_results.*, false as is_top
from deep_results
inner join labelled on deep_results.query_id = labelled.query_id and deep_results.doc_id = labelled.doc_id
inner join queries on deep_results.query_id = queries.query_id
