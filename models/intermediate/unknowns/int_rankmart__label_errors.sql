{{ config(enabled=rankmart.feature_is_on('unknowns')) }}
{%- set settings = rankmart.settings() %}
{%- set primary = rankmart.primary_metric(rankmart.parse_metrics(settings.metric)) %}

{%- if rankmart.feature_is_on('judges') %}

with judged as (
    select query_id, doc_id, grade from {{ ref('rankmart__labels') }}
    where label_source = 'judge'
),

grades as (
    {{ rankmart.literal_rows({'grade': 'integer'}, [{'grade': 0}, {'grade': 1}, {'grade': 2}, {'grade': 3}]) }}
),

calibrated as (
    {{ rankmart.current_rows(rankmart.python_output('int_rankmart__calibrated'), [ref('int_rankmart__calibration_votes')]) }}
),

{#- The grades that a person might give, each with a weight. Judges that agree can all be wrong, so near grades always have some. #}
outcomes as (
    select judged.query_id, judged.doc_id, grades.grade, power(0.5e0, 1 + abs(grades.grade - judged.grade)) as weight
    from judged
    cross join grades

    union all
    select
        calibrated.query_id,
        calibrated.doc_id,
        grades.grade,
        20 * case grades.grade when 0 then 1 - reach_1 when 1 then reach_1 - reach_2 when 2 then reach_2 - reach_3
            else reach_3 end as weight
    from calibrated
    cross join grades
    where reach_1 is not null

    union all
    select query_id, doc_id, grade, 1 as weight from {{ ref('rankmart__votes') }}
    where grade is not null
),

scale as (
    select least(threshold, 3) as threshold, {{ rankmart.gain_of('3', settings.gain) }} as top_gain from {{ ref('rankmart__settings') }}
)

select
    judged.query_id,
    judged.doc_id,
    sqrt(
        {{ rankmart.exact_sum('weight * power(' ~ rankmart.worth(primary, 'outcomes.grade')
            ~ ' - ' ~ rankmart.worth(primary, 'judged.grade') ~ ', 2)') }}
        / {{ rankmart.exact_sum('weight') }}
    ) as doubt
from judged
cross join scale
inner join outcomes on judged.query_id = outcomes.query_id and judged.doc_id = outcomes.doc_id
group by judged.query_id, judged.doc_id

{%- else %}
-- depends_on: {{ ref('rankmart__labels') }}

{{ rankmart.literal_rows({'query_id': 'string', 'doc_id': 'string', 'doubt': 'double'}) }}
{%- endif %}
