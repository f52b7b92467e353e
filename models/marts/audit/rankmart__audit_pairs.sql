{{ config(enabled=rankmart.feature_is_on('audit')) }}
{%- set votes, field = ref('stg_rankmart__audit_votes'), rankmart.draw_field %}
{%- do rankmart.refuse_rows(
    'select query_id, doc_id, grade from ' ~ votes ~ ' where exact_grade > (select max_grade from ' ~ ref('rankmart__settings') ~ ')',
    'The audit has a grade above the scale of the other labels', 'Correct it, or map it with ' ~ rankmart.option('grade_map') ~ '.'
) %}
{%- do rankmart.refuse_rows(
    'select query_id, doc_id, draw from ' ~ votes ~ ' where not ' ~ rankmart.matches('draw', rankmart.draw_pattern()),
    'The column draw of the audit has been changed', 'Copy it again from the sheet that `rankmart audit` wrote.'
) %}
{%- do rankmart.check_gain_table(rankmart.settings().gain, 'select exact_grade from ' ~ votes) %}

with grades as (
    {{ rankmart.human_labels(votes) }}
),

sources as (
    select query_id, doc_id, grade, exact_grade, {{ rankmart.as_text('null') }} as own_draw, {{ rankmart.as_text('null') }} as stored_draw
    from grades
    union all
    select query_id, doc_id, null, null, draw, null from {{ votes }}
    union all
    select query_id, doc_id, null, null, null, draw from {{ ref('stg_rankmart__audit_draws') }}
),

pairs as (
    select
        query_id, doc_id, max(grade) as grade, max(exact_grade) as exact_grade,
        min(own_draw) as own_draw, min(stored_draw) as stored_draw
    from sources
    group by query_id, doc_id
),

{#- Grades that came without a draw answer the draws stored here, if those cover most of them. #}
matched as (
    select
        pairs.*,
        2 * count(case when grade is not null and own_draw is null then stored_draw end) over ()
        > count(case when own_draw is null then grade end) over () as answers_stored_draws
    from pairs
),

with_draws as (
    select matched.*, coalesce(own_draw, case when answers_stored_draws or grade is null then stored_draw end) as pair_draw
    from matched
),

{#- A query belongs to the first round in which it was drawn whole and graded. #}
assigned as (
    select
        with_draws.*,
        case
            when grade is null or {{ field('unit', 'pair_draw') }} = 'p' then pair_draw
            else min(case when grade is not null and {{ field('unit', 'pair_draw') }} = 'q' then pair_draw end) over (partition by query_id)
        end as draw
    from with_draws
)

{#- Any other grades are taken for a simple random sample of whole queries. #}
select
    coalesce({{ field('round_number') }}, case when not answers_stored_draws then 0 end) as round_number,
    query_id,
    doc_id,
    grade,
    exact_grade,
    {{ rankmart.as_text("case when " ~ field('unit') ~ " = 'p' then 'pair' else 'query' end") }} as unit,
    case when {{ field('round_number') }} > 0 then {{ rankmart.as_double(field('chance')) }} / 1e9 else 1 end as chance,
    draw
from assigned
