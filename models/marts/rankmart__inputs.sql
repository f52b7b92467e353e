{%- set selections = source('rankmart', 'selections') %}
{%- set loads = source('rankmart', 'loads') %}
{%- set versions = source('rankmart', 'versions') %}
{%- do rankmart.settings() %}
{%- do rankmart.check_store_version() %}

{%- set relations = [] %}
{%- for kind in rankmart.input_kinds() %}
    {%- set relation = rankmart.input_relation(kind) %}
    {%- if relation %}
        {%- do relations.append({'input_kind': kind, 'input_name': relation | string, 'input_position': 0}) %}
    {%- endif %}
{%- endfor %}

{{ rankmart.literal_rows({
    'input_kind': 'string',
    'input_name': 'string',
    'input_position': 'integer',
    'load_id': 'bigint',
    'source_file': 'string',
    'digest': 'string',
    'part': 'string',
}, relations) }}

{% if rankmart.has_store() and not rankmart.is_demo() %}
union all

select
    selections.input_kind,
    selections.input_name,
    selections.input_position,
    selections.load_id,
    selections.source_file,
    loads.digest,
    loads.part
from (
    {%- if 'inputs' in rankmart.cli_request() %}
    {#- The CLI makes these current only once they have been scored. #}
    {{ rankmart.literal_rows({
        'input_kind': 'string',
        'input_name': 'string',
        'input_position': 'integer',
        'load_id': 'bigint',
        'source_file': 'string',
        'selected_by': 'string',
    }, rankmart.cli_request().inputs) }}
    {%- else %}
    select * from {{ selections }}
    where generation = (select max(generation) from {{ selections }})
    {%- endif %}
) as selections
inner join (select * from {{ loads }}) as loads on selections.load_id = loads.load_id
where
    selections.load_id is not null
    {%- for relation in relations %}
    {#- What `load` added joins a relation. What `evaluate` named replaced it for that one run.
        Queries and documents have the relation's own columns, so nothing can join those. #}
    and not (
        selections.input_kind = '{{ relation.input_kind }}'
        {%- if relation.input_kind not in ('queries', 'docs') %}
        and selections.selected_by = 'evaluate'
        {%- endif %}
    )
    {%- endfor %}
{% endif %}
