{% macro coverage_cautions(chosen) %}
    {{ return([
        rankmart.caution(
            'low_coverage', 'warning',
            'Coverage is too low to trust: only {coverage.coverage:%} of the top {settings.pool_depth} results of {system_name}'
            ~ ' have a label, and the rest count as not relevant. Fill the gaps with ' ~ rankmart.option('judge')
            ~ ' or ' ~ rankmart.option('judgments') ~ '.',
            'coverage cross join settings where coverage.coverage < ' ~ rankmart.as_double(chosen.min_coverage),
            'system_name',
        ),
        rankmart.caution(
            'no_query_overlap', 'warning',
            '{system_name} has no results for any of the {n_queries} scored queries, so it scores 0 on each.'
            ~ ' Check that the run and the labels use the same query ids.',
            'coverage where n_results = 0 and n_zero_result_queries > 0',
            'system_name',
        ),
        rankmart.caution(
            'failed_queries', 'warning',
            '{system_name} failed on {n_failed_queries} of {n_queries} queries. They are left out of its means and comparisons.',
            'coverage where n_failed_queries > 0',
            'system_name',
        ),
        rankmart.caution(
            'unscored_queries', 'note',
            '{system_name} answers {n_unscored_queries} queries outside the query set. They are neither judged nor scored.',
            'coverage where n_unscored_queries > 0',
            'system_name',
        ),
    ]) }}
{% endmacro %}
