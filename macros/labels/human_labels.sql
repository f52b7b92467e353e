{#- Selects every grade in the inputs of one kind: qrels or audit. A grade is_corrected if a later file has
    one by the same rater for the same pair. -#}
{% macro given_votes(kind) %}
{%- set relation = rankmart.input_rows(kind) %}
{%- set stored = rankmart.stored_rows(rankmart.store_table('votes')) %}

with votes as (
    {{ rankmart.literal_rows({
        'query_id': 'string', 'doc_id': 'string', 'rater': 'string', 'grade': 'integer', 'exact_grade': 'double',
        'is_final': 'boolean', 'is_of_case': 'boolean', 'draw': 'string', 'input_position': 'integer',
    }) }}

    {% if relation %}
    union all
    select query_id, doc_id, voter as rater, grade, exact_grade, false as is_final, false as is_of_case, draw, 0 as input_position
    from ({{ rankmart.checked_votes(relation, 'rankmart_' ~ kind, kind, rankmart.settings()) }}) as own
    {% endif %}

    {% if rankmart.has_store() %}
    union all
    select query_id, doc_id, rater, grade, exact_grade, is_final, input_kind = 'runs' as is_of_case, draw, input_position
    from ({{ stored }}) as loaded
    {#- The cases of a Python eval may bring their own gold labels. #}
    where input_kind in ('{{ kind }}'{{ ", 'runs'" if kind == 'qrels' }})
    {% endif %}
)

select
    votes.*,
    {%- if rankmart.has_several_label_inputs() %}
    input_position > 0 and not is_of_case
    and input_position < max(case when is_of_case then 0 else input_position end) over (partition by query_id, doc_id, rater, is_final)
    as is_corrected,
    {#- A correction keeps the pair's place in an audit. #}
    coalesce(draw, min(draw) over (partition by query_id, doc_id, rater, is_final)) as pair_draw
    {%- else %}
    false as is_corrected,
    draw as pair_draw
    {%- endif %}
from votes
{% endmacro %}


{#- A single input can neither correct nor contradict another, which spares several sorts of all labels. -#}
{% macro has_several_label_inputs() %}
    {% set query = 'select count(*) from ' ~ ref('stg_rankmart__inputs') ~ " where input_kind in ('qrels', 'audit')" %}
    {{ return(not rankmart.is_building() or run_query(query).rows[0][0] > 1) }}
{% endmacro %}


{#- Selects each rater's grade for each pair, from the inputs of one kind. -#}
{% macro human_votes(kind) %}
select
    query_id,
    doc_id,
    rater,
    grade,
    exact_grade,
    {{ rankmart.count_where('not is_of_case') }} = 0 as is_of_case,
    is_final,
    min(pair_draw) as draw
from ({{ rankmart.given_votes(kind) }}) as votes
where not is_corrected
group by query_id, doc_id, rater, grade, exact_grade, is_final
{% endmacro %}


{#- Selects one grade for each pair: the final one, else the raters' median. is_of_case marks a pair
    that only the cases of a Python eval label. -#}
{% macro human_labels(votes) %}
{%- set may_conflict = rankmart.has_several_label_inputs() or rankmart.feature_is_on('evals') %}
{%- if rankmart.has_store() %}
    {#- Each input was checked alone. This finds the conflicts between two of them. #}
    {%- do rankmart.refuse_rows(
        'select query_id, doc_id from (' ~ rankmart.conflicting_votes(votes) ~ ') as conflicts',
        'Two sources of labels give one pair different grades',
        'Keep one grade, or name the raters in a rater column.'
    ) if may_conflict %}
    {%- do rankmart.refuse_rows(
        'select query_id, doc_id, exact_grade from ' ~ votes ~ ' where exact_grade <> grade',
        'Labels were loaded with fractional grades', 'Score them with ' ~ rankmart.option('fractional_grades') ~ ' too.'
    ) if not rankmart.settings().fractional_grades and 'qrels' not in rankmart.cli_request().get('file_kinds', []) %}
{%- endif %}
{{ rankmart.deciding_grades(votes, rankmart.settings()) }}
{% endmacro %}


{% macro deciding_grades(votes, settings) %}
with flagged as (
    select
        query_id,
        doc_id,
        exact_grade,
        is_final,
        {{ rankmart.count_where('not is_of_case') }} over (partition by query_id, doc_id) = 0 as is_of_case,
        {{ rankmart.count_where('is_final') }} over (partition by query_id, doc_id) > 0 as has_final
    from {{ votes }}
),

deciding as (
    select * from flagged
    where is_final or not has_final
)

{{ rankmart.combined_grades('deciding', 'query_id, doc_id, is_of_case', 'median', 'exact_grade', settings.fractional_grades) }}
{% endmacro %}
