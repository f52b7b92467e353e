{% macro eval_cautions() %}
    {{ return([
        rankmart.caution(
            'unscored_cases', 'warning',
            'The mean of {scorer} for {system_name} covers {n_scored} of {n_cases} cases: the task failed on {n_task_failures},'
            ~ ' and the scorer raised on {n_errors} and declined {n_declined}.',
            'scorers where n_scored < n_cases and n_errors + n_declined > 0',
            'system_name',
        ),
        rankmart.caution(
            'failed_repeats', 'warning',
            '{system_name} failed on {n_failed_trials} of its {n_cases * n_repeats} repeats. Each case counts with those that are left.',
            'evals where n_repeats > 1 and n_failed_trials > 0',
            'system_name',
        ),
        rankmart.caution(
            'unvalidated_scorer', 'warning',
            'The scorer {scorer} of {system_name} is unvalidated: it asks a model, and was never checked against human scores.',
            'scorers where not is_validated and n_scored > 0',
            'system_name',
        ),
        rankmart.caution(
            'few_human_scores', 'note',
            'The scorer {scorer} of {system_name} was checked on only {n_human} human scores. About 20 are needed to lean on it.',
            'scorers where uses_llm and n_human between 1 and 19 and n_human < n_scored',
            'system_name',
        ),
        rankmart.caution(
            'different_cases', 'note',
            '{n_cases} cases of {system_name} have the id of one of the baseline, and another input. They are not compared.',
            '(select own.system_name, count(*) as n_cases from lists as own inner join lists as theirs on own.query_id = theirs.query_id'
            ~ ' inner join settings on theirs.system_name = settings.baseline_name where own.case_digest <> theirs.case_digest'
            ~ ' group by own.system_name) as differing',
            'system_name',
        ),
    ]) }}
{% endmacro %}
