{% macro label_cautions(chosen) %}
    {% set cautions = [
        rankmart.caution(
            'no_quorum', 'warning',
            '{n_pairs} pooled pairs have fewer than the {min_votes} votes that they need, and stay unlabelled. See ' ~ rankmart.option('min_votes') ~ '.',
            '(select count(*) as n_pairs from panel inner join pool on panel.query_id = pool.query_id and panel.doc_id = pool.doc_id'
            ~ ' where panel.n_votes < (select min_votes from settings)) as short_of_votes cross join settings where n_pairs > 0',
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
    {{ return(cautions) }}
{% endmacro %}
