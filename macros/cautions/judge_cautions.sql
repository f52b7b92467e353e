{% macro judge_cautions(chosen) %}
    {% set changed = '(select judge_name, min(model_version) as one, max(model_version) as other from'
        ~ ' (select judge_name, model_version from live_answers union all select judge_name, other_model_version from live_answers)'
        ~ ' as versions group by judge_name) as spans where one <> other' %}
    {% set cautions = [
        rankmart.caution(
            'mock_judge', 'warning',
            'The mock judge gave {n_answers} of the answers. It only counts shared words, so these results are no signal of quality.',
            "(select count(*) as n_answers from asked where judge_kind = 'mock' and status = 'ok') as mocked where n_answers > 0",
        ),
        rankmart.caution(
            'model_version_changed', 'warning',
            'The model behind the judge {judge_name} has changed: its server has reported both {one} and {other}.'
            ~ ' Cached votes keep the version that gave them. Name a dated model, so that it cannot change.',
            changed ~ " and one not like 'code %'",
        ),
        rankmart.caution(
            'judge_code_changed', 'warning',
            'The file of the judge {judge_name} has changed since it gave some of the votes in use. If its answers would differ now,'
            ~ ' change its `version`, and it is asked again.',
            changed ~ " and one like 'code %'",
        ),
    ] %}
    {% if chosen.judge and not rankmart.calibrates(chosen) %}
        {% do cautions.append(rankmart.caution(
            'idle_judge', 'note',
            'The live judges had no gap to fill. To measure them against gold, set ' ~ rankmart.option('calibrate') ~ '.',
            "settings where (select count(*) from asked where judge_kind <> 'recorded' and unit = 'pairs') = 0",
        )) %}
    {% endif %}

    {% set limits = rankmart.option('max_cost') ~ ', ' ~ rankmart.option('max_tokens') ~ ' or ' ~ rankmart.option('max_judgments') %}
    {% for status, message in {
        'failed': 'gave no usable answer for {n} {units}. That is no vote, never grade 0, and the next run asks a live judge again.{example}',
        'out_of_range': 'gave a grade outside 0-3 for {n} {units}. That is no vote, unless you set ' ~ rankmart.option('clip_grades') ~ '.',
        'no_text': 'skipped {n} {units} whose query or document has no text. Give the texts with '
            ~ rankmart.option('queries') ~ ' and ' ~ rankmart.option('docs') ~ '.',
        'over_budget': 'skipped {n} {units} when the budget ran out. Run again, or raise the limit: nothing is bought twice.',
        'no_budget': 'was not asked about {n} {units}, because a bare dbt build pays only under a budget. Set ' ~ limits ~ '.',
        'stopped': 'was stopped with {n} {units} left.{example}',
        'pending': 'has not been asked about {n} {units}. Run `rankmart build` to judge them.',
    }.items() %}
        {% do cautions.append(rankmart.caution(
            'votes_' ~ status, 'warning', 'The judge {judge_name} ' ~ message,
            "(select judge_name, count(*) as n, case when count(*) = 1 then replace(unit, 's', '') else unit end as units,"
            ~ " coalesce(' Cause: ' || min(reason), '') as example from asked"
            ~ " where status = '" ~ status ~ "' group by judge_name, unit) as missing",
        )) %}
    {% endfor %}
    {{ return(cautions) }}
{% endmacro %}
