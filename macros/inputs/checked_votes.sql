{#- Checks a relation of gold labels or judgments, and selects query_id, doc_id, voter and grade.
    A judge's null grade is a failed vote; gold has no such thing. -#}
{% macro checked_votes(relation, label, is_gold, grade_map={}) %}
    {% set required = ([] if is_gold else ['judge_name']) + ['query_id', 'doc_id', 'grade'] %}
    {% set columns = rankmart.input_columns(relation, required, label) %}
    {% set written = rankmart.as_text(columns.grade) %}

    {% set typed %}
        select
            {{ rankmart.as_text(columns.query_id) }} as query_id,
            {{ rankmart.as_text(columns.doc_id) }} as doc_id,
            coalesce({{ rankmart.as_text(columns.get('rater' if is_gold else 'judge_name', 'null')) }}, '') as voter,
            {{ written }} as written,
            {{ rankmart.mapped_grade(written, grade_map, is_gold) }} as number
        from {{ relation }}
    {% endset %}
    {% set rows = '(' ~ typed ~ ') as typed' %}

    {{ rankmart.refuse_rows(
        'select query_id, doc_id from ' ~ rows ~ " where coalesce(query_id, '') = '' or coalesce(doc_id, '') = ''"
        ~ ('' if is_gold else " or voter = ''"),
        label ~ ' has a null or empty id' ~ ('' if is_gold else ' or judge_name'), 'Fill it in, or filter these rows out.'
    ) }}
    {{ rankmart.refuse_rows(
        'select query_id, doc_id, written as grade from ' ~ rows
        ~ ' where not ' ~ rankmart.is_whole_grade('number')
        ~ ('' if is_gold else ' and written is not null'),
        label ~ ' has a grade that is ' ~ ('not in the grade map' if grade_map and is_gold else 'fractional, null or not a number'),
        'Grades are whole numbers: convert or filter these rows in your model, or map them with ' ~ rankmart.option('grade_map') ~ '.'
    ) }}
    {% if is_gold %}
        {{ rankmart.refuse_rows(
            'select query_id, doc_id from (' ~ rankmart.conflicting_votes(
                '(select query_id, doc_id, voter as rater, false as is_final, number as grade from ' ~ rows ~ ') as votes'
            ) ~ ') as conflicts',
            label ~ ' repeats a pair with different grades', 'Keep one grade, or add a rater column if several people gave them.'
        ) }}
    {% endif %}

    select {{ 'distinct' if is_gold }}
        query_id,
        doc_id,
        voter,
        cast(number as integer) as grade
    from {{ rows }}
{% endmacro %}
