{#- The checks of each kind of rule, in order. Want of evidence comes before any pass or fail. -#}

{% macro metric_checks(settings) %}
    {% set floor = rankmart.as_double(settings.min_coverage) %}
    {% set fill = ' ' ~ rankmart.how_to_fill_gaps(settings) ~ ', or set ' ~ rankmart.option('min_coverage', 0) ~ ' for sparse labels.' %}
    {% set to_depth = "{case when k is null and not is_scorer then ' to a depth of ' || " ~ rankmart.as_text('kept_depth') ~ " else '' end}" if settings.reference else '' %}
    {% set moved = "{metric} is {abs(drop_size):f} {case when drop_size > 0 then 'worse' else 'better' end} than that of {baseline_name}" ~ to_depth %}
    {% set exceeds = 'drop_size > allowed + 1e-12' %}
    {% set checks = [
        ('not has_system and only_system is null and has_metric', 'inconclusive', 'No system but the baseline has {metric}. Name another metric in the rule.'),
        ('not has_system', 'inconclusive', 'There is no system {system_name}. Add its run, or correct the rule.'),
        ('not has_metric', 'inconclusive', '{metric} was not computed. Evaluate with it among the metrics.'),
        ('lacks_metric', 'inconclusive', '{system_name} is not scored on {metric}. Give a rule for each metric, as METRIC=V.'),
        ('not has_segment', 'inconclusive', 'There is no dimension {dimension}. Evaluate with it as ' ~ rankmart.option('stratify') ~ '.'),
        ("baseline_name is null and dimension = 'custom'", 'inconclusive', 'No query is in this segment. Check its predicate.'),
        (
            'baseline_name is null', 'inconclusive',
            'The history has no such earlier evaluation, and the last cannot be its own reference. `rankmart history` lists them.' if settings.reference
            else '{system_name} has nothing to be compared with. Add a run, or set ' ~ rankmart.option('reference') ~ '.',
        ),
        (
            'is_drop and kept_depth < k and kept_depth < ' ~ (settings.depth or 'k'), 'inconclusive',
            '{metric} looks deeper than the {kept_depth} results that one side kept. Evaluate both with '
            ~ rankmart.option('history_depth', '{k}') ~ '.',
        ),
        (
            'is_scorer and known_share < ' ~ floor, 'inconclusive',
            "Only {known_share:%} of the cases have a score of {metric}{case when is_drop then ' on both sides' else '' end}."
            ~ ' `rankmart show` says why. Mend those, or lower ' ~ rankmart.option('min_coverage') ~ '.',
        ),
        ('is_drop and baseline_coverage is null and not is_scorer', 'inconclusive', '{baseline_name} has no results for these queries. Check its query ids.'),
        (
            'known_share < ' ~ floor, 'inconclusive',
            'Only {known_share:%} of the queries have a result to go by: the rest failed'
            ~ (', or are not in the reference' if settings.reference else '') ~ '. Run those again.',
        ),
        (
            'known_share - unanswered_share < ' ~ floor ~ ' - 1e-12', 'inconclusive',
            '{system_name} has no results for {unanswered_share:%} of the queries, which leaves them without a label and out of its mean.'
            ~ ' Mend the run, or add gold labels for them.',
        ),
        ('repeats_share < ' ~ floor, 'inconclusive', 'Only {repeats_share:%} of the repeats have a value of {metric}. `rankmart show --failed` says why.'),
        (
            'kept_share < ' ~ floor, 'inconclusive',
            'Only {kept_share:%} of the queries or cases of the reference were run with the same input. Run them all.',
        ),
        (
            'is_drop and not is_scorer and coverage < ' ~ floor ~ ' and baseline_coverage < ' ~ floor, 'inconclusive',
            'Only {coverage:%} of the top results of {system_name} have a label, and {baseline_coverage:%} of those of {baseline_name}.' ~ fill,
        ),
        ('not is_scorer and coverage < ' ~ floor, 'inconclusive', 'Only {coverage:%} of the top results of {system_name} have a label.' ~ fill),
        ('not is_scorer and baseline_coverage < ' ~ floor, 'inconclusive', 'Only {baseline_coverage:%} of the top results of {baseline_name} have a label.' ~ fill),
        ('case when is_drop then drop_size else mean end is null', 'inconclusive', 'No query has a value for {metric}. Label some relevant results.'),
        ('not is_drop and mean < limit_value - 1e-12', 'fail', '{metric} is {mean:f} over {n_queries} queries, under the floor of {limit_value:f}.'),
        ('not is_drop', 'pass', '{metric} is {mean:f} over {n_queries} queries, and the floor is {limit_value:f}.'),
    ] %}
    {% if settings.significant_only %}
        {% set not_significant = exceeds ~ ' and p_adjusted > ' ~ rankmart.as_double(settings.alpha) %}
        {% set excuse = moved ~ ', past the limit of {allowed:f}. It passes only because it is not significant (adjusted p = {p_adjusted:f}).' %}
        {% do checks.extend([
            (
                rankmart.cannot_reach_alpha('n_queries', 'n_tests', settings.alpha), 'inconclusive',
                'With {n_queries} queries the test can never reach alpha. Add queries, or turn off ' ~ rankmart.option('significant_only') ~ '.',
            ),
            (exceeds ~ ' and p_adjusted is null', 'inconclusive', 'The p-value is missing or stale. Run `rankmart build` with these rules.'),
            (not_significant ~ ' and detectable is null', 'pass', excuse),
            (not_significant, 'pass', excuse ~ ' The smallest drop that could have been detected is about {detectable:f}.'),
            (exceeds, 'fail', moved ~ ', past the limit of {allowed:f} (adjusted p = {p_adjusted:f}).'),
        ]) %}
    {% endif %}
    {{ return(checks + [
        (exceeds, 'fail', moved ~ ', past the limit of {allowed:f}.'),
        (
            'limit_value = 1 and not is_scorer', 'pass',
            moved ~ ', and the limit is a drop of {allowed:f}. If you meant a point, write 0.01; a share is written as 1%.',
        ),
        ('abs(drop_size) < 1e-12', 'pass', '{metric} equals that of {baseline_name}' ~ to_depth ~ '.'),
        (none, 'pass', moved ~ ', and the limit is a drop of {allowed:f}.'),
    ]) }}
{% endmacro %}


{% macro kappa_checks(settings) %}
    {{ return([
        ('judges.judge_name is null', 'inconclusive', 'There is no such judge. Add one, or correct the rule.'),
        ('scorecard.judge_name is null', 'inconclusive', '{judges.judge_name} gave no usable vote. The cautions say why.'),
        (
            'not scorecard.is_validated', 'inconclusive',
            '{scorecard.judge_name} voted on no gold pair. Evaluate with gold labels and ' ~ rankmart.option('calibrate')
            ~ ', under a budget that reaches them: they are asked last.',
        ),
        (
            'answered_share < ' ~ rankmart.as_double(settings.min_coverage), 'inconclusive',
            '{scorecard.judge_name} gave a usable vote on only {answered_share:%} of the gold pairs put to it. The cautions say why.'
            ~ ' To ask about fewer, set ' ~ rankmart.option('calibration_sample') ~ '.',
        ),
        ("statistics_status <> 'current'", 'inconclusive', 'The scorecard is {statistics_status}.'),
        ('kappa is null', 'inconclusive', 'The kappa of {scorecard.judge_name} is undefined. Add gold pairs of different grades.'),
        ('kappa < limit_value', 'fail', 'The kappa of {scorecard.judge_name} is {kappa:f} on {n_pairs} pairs, under the floor of {limit_value:f}.'),
        (none, 'pass', 'The kappa of {scorecard.judge_name} is {kappa:f} on {n_pairs} pairs, and the floor is {limit_value:f}.'),
    ]) }}
{% endmacro %}


{% macro win_rate_checks(settings) %}
    {% set judged = rankmart.share('wins + ties + losses + inconsistent', 'candidates.n_queries') %}
    {% set record = 'By {pairwise.judge_name}, the win rate is {win_rate:f} ({wins} wins, {losses} losses)' %}
    {{ return([
        ('pairwise.judge_name is null', 'inconclusive', 'There is no such pairwise result. Evaluate with ' ~ rankmart.option('pairwise_judge') ~ ', or correct the rule.'),
        (
            '(n_unjudged > 0 and win_rate is null) or ' ~ judged ~ ' < ' ~ rankmart.as_double(settings.min_coverage), 'inconclusive',
            'Only {' ~ judged ~ ':%} of the queries were judged. Run the failed ones again, with a budget that covers them all.',
        ),
        (
            'answered_share < ' ~ rankmart.as_double(settings.min_coverage), 'inconclusive',
            'Only {answered_share:%} of the lists that differ were judged. Run again, with a budget that covers them all.',
        ),
        (
            'inconsistency_rate > 0.5 or (win_rate is null and inconsistent > 0)', 'inconclusive',
            'Too few verdicts held in both orders. Try a stronger judge.',
        ),
        ('win_rate is null', 'pass', 'All {ties} queries tie.'),
        ('win_rate < limit_value', 'fail', record ~ ', under the floor of {limit_value:f}.'),
        (none, 'pass', record ~ ', and the floor is {limit_value:f}.'),
    ]) }}
{% endmacro %}
