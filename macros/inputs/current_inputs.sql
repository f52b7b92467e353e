{#- Selects what this build scores: the user's relations, and the loaded files that are current. -#}
{% macro current_inputs() %}
{%- set loads = rankmart.store_table('loads') %}
{%- set request = rankmart.cli_request() %}
{%- set read_at = rankmart.started_at() %}

{%- set relations = [] %}
{%- for kind in rankmart.input_kinds() %}
    {%- set relation = rankmart.input_relation(kind) %}
    {%- if relation %}
        {%- do relations.append({'input_kind': kind, 'input_name': relation | string, 'input_position': 0, 'is_from_folder': false, 'read_at': read_at}) %}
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
    'grade_map': 'string',
    'read_at': 'timestamp',
    'is_from_folder': 'boolean',
}, relations) }}

{#- The demo reads no current inputs. It reads only the grades that the CLI names for it. #}
{% if rankmart.has_store() and ('inputs' in request or not rankmart.is_demo()) %}
union all

select
    selections.input_kind,
    selections.input_name,
    selections.input_position,
    selections.load_id,
    selections.source_file,
    loads.digest,
    loads.part,
    loads.grade_map,
    cast('{{ read_at }}' as timestamp) as read_at,
    selections.selected_by like '% folder' as is_from_folder
from (
    {%- if 'inputs' in request %}
    {#- The CLI makes these current only once they have been scored. #}
    {{ rankmart.literal_rows({
        'input_kind': 'string',
        'input_name': 'string',
        'input_position': 'integer',
        'load_id': 'bigint',
        'source_file': 'string',
        'selected_by': 'string',
    }, request.inputs) }}
    {%- else %}
    select * from ({{ rankmart.current_selections() }}) as current_selections
    where suite = {{ rankmart.literal(rankmart.suite()) }}
    {#- Beside relations, what `evaluate` named counted for that one evaluation. #}
    {{ "and selected_by like 'load%'" if relations }}
    {%- endif %}
) as selections
inner join (select * from {{ loads }}) as loads on selections.load_id = loads.load_id
where
    selections.load_id is not null
    {#- These have the relation's own columns, so no file can be added to them. #}
    {%- for relation in relations if relation.input_kind in ('queries', 'docs') %}
    and selections.input_kind <> '{{ relation.input_kind }}'
    {%- endfor %}
{% endif %}
{% endmacro %}
