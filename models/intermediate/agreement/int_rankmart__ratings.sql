{{ config(enabled=rankmart.feature_is_on('agreement')) }}
{%- set has_judges = rankmart.feature_is_on('judges') %}
{%- if has_judges %}
    {%- do rankmart.refuse_rows(
        'select distinct judge_name from ' ~ ref('rankmart__votes') ~ " where judge_name in ('panel', 'all', 'gold')",
        'A judge has a name that the scorecard keeps for itself', 'Give it another, as NAME=FILE or with name=NAME.'
    ) %}
{%- endif %}

with raters as (
    select * from {{ ref('int_rankmart__rater_votes') }}
),

queries as (
    select * from {{ ref('rankmart__queries') }}
),

settings as (
    select * from {{ ref('rankmart__settings') }}
),

grades as (
    select 'rater' as rater_kind, rater as judge_name, query_id, doc_id, grade from raters
    where (select count(distinct rater) from raters) > 1
    union all
    select 'gold' as rater_kind, 'gold' as judge_name, query_id, doc_id, greatest(grade, 0) as grade
    from {{ ref('int_rankmart__gold') }}
    where (select panel_size from settings) > 0
    {%- if has_judges and rankmart.feature_is_on('audit') %}
    union all
    {#- Only the gaps count, since no other vote becomes a label. Drawn pairs are unlike the gaps as a whole. #}
    select 'audit' as rater_kind, 'audit' as judge_name, audited.query_id, audited.doc_id, greatest(audited.grade, 0) as grade
    from (select * from {{ ref('rankmart__audit_pairs') }} where unit = 'query' and grade is not null) as audited
    inner join (select * from {{ ref('rankmart__pool') }}) as gaps on audited.query_id = gaps.query_id and audited.doc_id = gaps.doc_id
    {%- endif %}
    {%- if has_judges %}
    union all
    select 'judge' as rater_kind, judge_name, query_id, doc_id, grade from {{ ref('rankmart__votes') }}
    union all
    {#- An uncalibrated panel of one judge would only repeat that judge. #}
    select 'panel' as rater_kind, 'panel' as judge_name, query_id, doc_id, grade from {{ ref('rankmart__panel') }}
    where (select panel_size from settings) > 1 or (select count(*) from {{ ref('rankmart__calibration') }}) > 0
    union all
    select 'repeat' as rater_kind, judge_name, query_id, doc_id, grade from {{ ref('int_rankmart__votes') }}
    where judge_name in (select judge_name from {{ ref('rankmart__votes') }} where n_votes > 1)
    {%- endif %}
),

ratings as (
    select grades.*, queries.language
    from grades
    inner join queries on grades.query_id = queries.query_id
    where grades.grade is not null
)

{{ rankmart.python_input(
    'ratings', ['rater_kind', 'judge_name', 'query_id', 'doc_id', 'grade', 'language'], {'seed': rankmart.settings().seed}
) }}
