-- depends_on: {{ ref('rankmart__settings') }}

with gold as (
    select * from {{ ref('int_rankmart__gold') }}
),

panel as (
    {%- if rankmart.feature_is_on('judges') %}
    select *, case when not is_unvalidated then raw_grade end as judge_grade from {{ ref('rankmart__panel') }}
    {%- else %}
    {{ rankmart.literal_rows({'query_id': 'string', 'doc_id': 'string', 'judge_grade': 'integer'}) }}
    {%- endif %}
)

select
    gold.query_id,
    gold.doc_id,
    gold.grade,
    {{ rankmart.as_text("'gold'") }} as label_source,
    gold.n_votes,
    false as is_unvalidated,
    gold.exact_grade,
    panel.judge_grade,
    {{ rankmart.as_double('0') }} as allowance
from gold
left join panel on gold.query_id = panel.query_id and gold.doc_id = panel.doc_id

{%- if rankmart.feature_is_on('judges') %}

union all

select
    panel.query_id,
    panel.doc_id,
    panel.grade,
    {{ rankmart.as_text("'judge'") }} as label_source,
    panel.n_votes,
    panel.is_unvalidated,
    {{ rankmart.as_double('panel.grade') }} as exact_grade,
    panel.judge_grade,
    case when panel.is_unvalidated then 1 else measured.allowance end as allowance
from panel
cross join (select * from {{ ref('int_rankmart__allowance') }}) as measured
cross join (select * from {{ ref('rankmart__settings') }}) as settings
left join (select * from {{ ref('rankmart__pool') }}) as pool on panel.query_id = pool.query_id and panel.doc_id = pool.doc_id
left join gold on panel.query_id = gold.query_id and panel.doc_id = gold.doc_id
{#- Only an evaluation with no runs has no baseline, and then every voted pair counts. #}
where panel.grade is not null and gold.grade is null and (pool.doc_id is not null or settings.baseline_name is null)
{%- endif %}
