{%- set depth = rankmart.history_depth(rankmart.settings()) %}
{#- History comes after everything that could fail. #}
-- depends_on: {{ ref('rankmart__cautions') }}
-- depends_on: {{ ref('rankmart__spans') }}

with inputs as (
    select * from {{ ref('rankmart__inputs') }}
)

select
    input_kind,
    input_name,
    {#- A file's digest stands for its rows, which need not be hashed again. #}
    case when input_kind = 'runs' then {{ rankmart.md5(rankmart.joined(['digest', 'part', depth])) }} else digest end as fingerprint,
    source_file,
    load_id
from inputs
where load_id is not null

union all

select
    'runs' as input_kind,
    system_name as input_name,
    {{ rankmart.fingerprint(['query_id', 'doc_id', 'rank', depth]) }} as fingerprint,
    {{ rankmart.as_text('null') }} as source_file,
    cast(null as bigint) as load_id
from {{ ref('stg_rankmart__relation_results') }}
where is_failed or rank <= {{ depth }}
group by system_name

{%- for kind, relation, columns in [
    ('merged labels', ref('rankmart__labels'), ['query_id', 'doc_id', 'grade', 'label_source']),
    ('scored queries', ref('rankmart__queries'), ['query_id', 'query_text', 'weight_share']),
] %}

union all

select
    '{{ kind }}' as input_kind,
    '{{ kind }}' as input_name,
    {{ rankmart.fingerprint(columns) }} as fingerprint,
    {{ rankmart.as_text('null') }} as source_file,
    cast(null as bigint) as load_id
from {{ relation }}
{%- endfor %}
