{#- Checks a relation of gold labels or judgments, and selects query_id, doc_id, voter, grade, exact_grade and an audit's draw.
    Judgments also have a reason and a cost_usd. A judge's null grade is a failed vote; gold has no such thing. -#}
{% macro checked_votes(relation, label, kind, settings) %}
    {% set is_gold = kind != 'judgments' %}
    {% set own_map = rankmart.own_grade_map(settings, [kind]) %}
    {% set grade_map = own_map or settings.grade_map %}
    {% set maps_numbers = is_gold or own_map %}
    {% set required = ([] if is_gold else ['judge_name']) + ['query_id', 'doc_id', 'grade'] %}
    {% set columns = rankmart.input_columns(relation, required, label) %}
    {% set written = rankmart.as_text(columns.grade) %}

    {% set typed %}
        select
            {{ rankmart.as_text(columns.query_id) }} as query_id,
            {{ rankmart.as_text(columns.doc_id) }} as doc_id,
            coalesce({{ rankmart.as_text(columns.get('rater' if is_gold else 'judge_name', 'null')) }}, '') as voter,
            {{ written }} as written,
            {%- if not is_gold %}
            {{ rankmart.as_text(columns.get('reason', 'null')) }} as reason,
            nullif(trim({{ rankmart.as_text(columns.get('cost_usd') or columns.get('cost', 'null')) }}), '') as cost,
            {%- endif %}
            nullif({{ rankmart.as_text(columns.get('draw', 'null') if kind == 'audit' else 'null') }}, '') as draw,
            {{ rankmart.mapped_grade(written, grade_map, maps_numbers) }} as number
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
        ~ ' where not ' ~ rankmart.is_valid_grade('number', is_gold and settings.fractional_grades)
        ~ ('' if is_gold else ' and written is not null'),
        label ~ ' has a grade that is ' ~ ('not in the grade map' if grade_map and maps_numbers else 'fractional, null or not a number'),
        'Convert or filter these rows in your model, or map them with ' ~ rankmart.option('grade_map_for' if own_map else 'grade_map') ~ '.'
        ~ (' Grades are whole numbers, unless you set ' ~ rankmart.option('fractional_grades') ~ '.' if is_gold else '')
    ) }}
    {% if not is_gold and ('cost_usd' in columns or 'cost' in columns) %}
        {{ rankmart.refuse_rows(
            'select query_id, doc_id, cost from ' ~ rows ~ ' where cost is not null and not coalesce(' ~ rankmart.try_double('cost') ~ ' between 0 and 1e9, false)',
            label ~ ' has a cost that is not a number of dollars', 'Convert it in your model, or set it to NULL.'
        ) }}
    {% elif is_gold %}
        {{ rankmart.refuse_rows(
            'select query_id, doc_id from (' ~ rankmart.conflicting_votes(
                '(select query_id, doc_id, voter as rater, false as is_final, number as exact_grade from ' ~ rows ~ ') as votes'
            ) ~ ') as conflicts',
            label ~ ' repeats a pair with different grades', 'Keep one grade, or add a rater column if several people gave them.'
        ) }}
    {% endif %}

    select {{ 'distinct' if is_gold }}
        query_id,
        doc_id,
        voter,
        draw,
        {%- if not is_gold %}
        reason,
        {{ rankmart.try_double('cost') }} as cost_usd,
        {%- endif %}
        cast(floor(number + 0.5) as integer) as grade,
        {{ rankmart.as_double('number') }} as exact_grade
    from {{ rows }}
{% endmacro %}
