{% macro trust_cautions(chosen) %}
    {% set cautions = [
        rankmart.caution(
            'unvalidated_judge', 'warning',
            'The judge {judge_name} is unvalidated: its labels count, and it was never checked against gold. Give '
            ~ rankmart.option('qrels') ~ ' that it votes on, with ' ~ rankmart.option('calibrate') ~ ' for a live judge. A short budget reaches those pairs last.',
            'unvalidated where (select count(*) from labels where is_unvalidated) > 0',
        ),
        rankmart.caution(
            'chance_judge', 'warning',
            'The judge {judge_name} has not been shown to beat chance: its kappa with gold is {kappa:f} on {n_pairs} pairs, and its labels count.'
            ~ ' Check it on more gold, or use another.',
            "scorecard where not is_panel and coalesce(kappa_ci_low, kappa) <= 0 and (select max(n_judge) from coverage) > 0",
        ),
        rankmart.caution(
            'unvalidated_pairwise_judge', 'note',
            'The pairwise judge {judge_name} is unvalidated: no human preference was checked against it.',
            "(select distinct judge_name from asked where unit = 'matchups' and status = 'ok') as judges",
        ),
        rankmart.caution(
            'few_checked_queries', 'warning',
            'The judges were checked on gold from only {n_queries} queries, so the intervals of their scorecard are too narrow. Add gold on more.',
            '(select count(distinct query_id) as n_queries from checked_votes) as checked where n_queries between 1 and 19',
        ),
        rankmart.caution(
            'uneven_scorecard', 'note',
            'The judge {judge_name} was checked on {n_pairs} gold pairs and another on {n_most}, so their rows are not comparable.'
            ~ ' rankmart__agreement compares them on the pairs that they share.',
            'scorecard cross join (select max(n_pairs) as n_most from scorecard) as most where not is_panel and n_pairs between 1 and 0.8 * n_most',
        ),
        rankmart.caution('calibration', 'note', 'Calibrated panel, {applies_to}: {note}', 'calibration'),
        rankmart.caution(
            'gaps_could_flip', 'note',
            'The unlabelled results could flip the verdict on {system_name}: its {metric} delta could lie from {delta_min:f} to {delta_max:f}.'
            ~ ' `rankmart queue` lists what to label first.',
            'unknowns where verdict_could_flip and metric in (select primary_metric from settings)',
            'system_name',
        ),
        rankmart.caution(
            'audit_leaked', 'warning',
            'The audited queries have far more gold labels than the others, so the audit has leaked into the scores that it should correct,'
            ~ ' or is not random. No corrected estimate is given. Keep its grades out of ' ~ rankmart.option('qrels') ~ '.',
            'audit where is_leaked',
        ),
        rankmart.caution(
            'audit_partial', 'warning',
            'The audit is partial: {n_partial} of its queries lack a human grade for some result within the pool depth, and are left out.'
            ~ ' That can bias the correction. `rankmart audit` with the same size writes the sheet for the current runs.',
            'audit where n_partial > 0',
        ),
        rankmart.caution(
            'audit_small', 'warning',
            'The audit is too small to lean on: {n_complete} scored queries are complete, and corrected intervals need about 20.',
            'audit where n_complete < least(20, n_queries)',
        ),
        rankmart.caution(
            'audit_not_our_draw', 'note',
            'The audited queries are not those that `rankmart audit` draws with seed ' ~ chosen.seed
            ~ '. The corrected intervals hold only if they were picked at random.',
            'audit where not is_our_draw',
        ),
    ] %}
    {% if chosen.aggregate == 'calibrated' %}
        {% do cautions.append(rankmart.caution(
            'calibration_pending', 'warning',
            'The calibrated panel has not seen the current votes, so the gaps are unlabelled. Run `rankmart build`.',
            'settings where (select count(grade) from panel) = 0 and (select max(n_votes) from panel) >= min_votes',
        )) %}
    {% endif %}
    {{ return(cautions) }}
{% endmacro %}
