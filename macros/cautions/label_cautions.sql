{% macro label_cautions(chosen) %}
    {% set cautions = [
        rankmart.caution(
            'mock_judge', 'warning',
            'The mock judge voted on {n_pairs} pairs. It only counts shared words, so these results are no signal of quality.',
            "(select count(*) as n_pairs from (select distinct query_id, doc_id from votes where judge_kind = 'mock' and grade is not null) as pairs)"
            ~ ' as mocked where n_pairs > 0',
        ),
        rankmart.caution(
            'no_quorum', 'warning',
            '{n_pairs} pooled pairs have fewer than the {min_votes} votes that they need, and stay unlabelled. See ' ~ rankmart.option('min_votes') ~ '.',
            '(select count(*) as n_pairs from panel inner join pool on panel.query_id = pool.query_id and panel.doc_id = pool.doc_id'
            ~ ' where panel.grade is null) as short_of_votes cross join settings where n_pairs > 0',
        ),
        rankmart.caution(
            'threshold_above_gold', 'warning',
            'No gold label reaches the threshold of {threshold}: the highest is {top_gold_grade}. See '
            ~ rankmart.option('threshold') ~ ' and ' ~ rankmart.option('grade_map') ~ '.',
            'settings where top_gold_grade < threshold',
        ),
    ] %}
    {% if not chosen.threshold %}
        {% do cautions.append(rankmart.caution(
            'binary_gold', 'note', 'The gold labels are binary, so grade 1 counts as relevant.', 'settings where threshold = 1',
        )) %}
    {% endif %}
    {% if chosen.gain == 'exponential' %}
        {% do cautions.append(rankmart.caution(
            'steep_gain', 'warning',
            'Gold grades reach {top_gold_grade}, so exponential gain lets the top grade drown the rest. Consider '
            ~ rankmart.option('grade_map') ~ ' or ' ~ rankmart.option('gain', 'linear') ~ '.',
            'settings where top_gold_grade > 5',
        )) %}
    {% endif %}

    {% for status, message in {
        'failed': 'gave no usable grade for {n_pairs} pairs. They count as no vote, never as grade 0.',
        'out_of_range': 'gave a grade outside 0-3 for {n_pairs} pairs. They count as no vote, unless you set ' ~ rankmart.option('clip_grades') ~ '.',
        'no_text': 'skipped {n_pairs} pairs whose query or document has no text. Give the texts with '
            ~ rankmart.option('queries') ~ ' and ' ~ rankmart.option('docs') ~ '.',
        'pending': 'has not been asked about {n_pairs} pairs. Run `rankmart build` to judge them.',
    }.items() %}
        {% do cautions.append(rankmart.caution(
            'votes_' ~ status, 'warning', 'The judge {judge_name} ' ~ message,
            "(select judge_name, count(*) as n_pairs from votes where status = '" ~ status ~ "' group by judge_name) as missing",
        )) %}
    {% endfor %}
    {{ return(cautions) }}
{% endmacro %}
