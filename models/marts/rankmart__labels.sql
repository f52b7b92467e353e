-- depends_on: {{ ref('rankmart__settings') }}

with gold as (
    select * from {{ ref('int_rankmart__gold') }}
)

select
    query_id,
    doc_id,
    grade,
    {{ rankmart.as_text("'gold'") }} as label_source,
    n_votes,
    false as is_unvalidated,
    exact_grade
from gold

{%- if rankmart.feature_is_on('judges') %}

union all

select
    panel.query_id,
    panel.doc_id,
    panel.grade,
    {{ rankmart.as_text("'judge'") }} as label_source,
    panel.n_votes,
    panel.is_unvalidated,
    {{ rankmart.as_double('panel.grade') }} as exact_grade
from (select * from {{ ref('rankmart__panel') }}) as panel
cross join (select * from {{ ref('rankmart__settings') }}) as settings
left join (select * from {{ ref('rankmart__pool') }}) as pool on panel.query_id = pool.query_id and panel.doc_id = pool.doc_id
left join gold on panel.query_id = gold.query_id and panel.doc_id = gold.doc_id
{#- Only an evaluation with no runs has no baseline, and then every voted pair counts. #}
where panel.grade is not null and gold.grade is null and (pool.doc_id is not null or settings.baseline_name is null)
{%- endif %}
