{% macro query_cautions(chosen) %}
    {% set cautions = [
        rankmart.caution(
            'nothing_relevant', 'note',
            '{n_left_out} of {n_queries} queries have nothing relevant, and are left out of {metric}.',
            '(select metric, max(n_nothing_relevant) as n_left_out, max(n_queries + n_nothing_relevant + n_failed_queries) as n_queries'
            ~ ' from system_metrics group by metric) as left_out where n_left_out > 0',
        ),
        rankmart.caution(
            'unlabelled_queries', 'note',
            '{n_queries} queries have no label that counts, and so nothing relevant. Label them, or leave them out of the query set.',
            '(select count(*) as n_queries from queries left join (select distinct query_id from labels) as labelled'
            ~ ' on queries.query_id = labelled.query_id where labelled.query_id is null) as unlabelled'
            ~ ' where n_queries > 0 and (select count(*) from labels) > 0 and (select max(n_nothing_relevant) from system_metrics) > 0',
        ),
        rankmart.caution(
            'empty_lists_left_out', 'warning',
            '{system_name} has no results for {n_queries} queries, which have no gold label and no judged result.'
            ~ ' They are left out of its means, and do not score 0. Add gold labels for them.',
            '(select system_name, count(*) as n_queries from (' ~ rankmart.unanswered_lists('lists', 'labels') ~ ') as empty_lists'
            ~ ' group by system_name) as unanswered',
            'system_name',
        ),
        rankmart.caution(
            'too_few_queries', 'warning',
            'With {n_queries} paired queries, no difference between {system_name} and the baseline can reach significance. Add queries.',
            'comparisons inner join settings on comparisons.metric = settings.primary_metric where '
            ~ rankmart.cannot_reach_alpha('n_queries', '(select count(distinct system_name) from comparisons)', chosen.alpha),
            'system_name',
        ),
        rankmart.caution(
            'stale_statistics', 'warning',
            'Intervals and p-values are not shown, as they are {status}.',
            "(select distinct statistics_status as status from system_metrics) as statuses where status <> 'current'",
        ),
        rankmart.caution(
            'unscored_labels', 'note',
            '{n_queries} labelled queries are not among the queries given, and are not scored.',
            '(select count(distinct labels.query_id) as n_queries from labels left join population on labels.query_id = population.query_id'
            ~ ' where population.query_id is null) as unscored where n_queries > 0',
        ),
    ] %}
    {% if chosen.sample %}
        {% do cautions.append(rankmart.caution(
            'sample', 'note',
            'A sample of {(select count(*) from queries)} from a population of {(select count(*) from population)} queries is scored ('
            ~ ('drawn by traffic' if chosen.sample_weight else 'stratified' if chosen.sample_by else 'random') ~ ', seed ' ~ chosen.seed ~ ').',
            'settings',
        )) %}
    {% endif %}
    {% if chosen.weight %}
        {% do cautions.append(rankmart.caution(
            'not_weighted_again', 'note',
            'The queries were drawn by traffic, so they are not weighted again.',
            'settings where (select count(weight) from queries) = 0',
        )) %}
    {% endif %}
    {{ return(cautions) }}
{% endmacro %}


{#- The smallest p-value of n pairs is 2 / 2^n, or 1 / (draws + 1), and Holm's correction
    multiplies it by the number of comparisons. -#}
{% macro cannot_reach_alpha(n_queries, n_comparisons, alpha) %}
    {% set draws = rankmart.resampling_draws() %}
    {{ return(
        n_comparisons ~ ' * case when ' ~ n_queries ~ ' < ' ~ draws.bit_length() ~ ' then power(' ~ rankmart.as_double('2') ~ ', 1 - ' ~ n_queries ~ ') else '
        ~ rankmart.share('1', draws + 1) ~ ' end > ' ~ rankmart.as_double(alpha)
    ) }}
{% endmacro %}
