{% macro coverage_cautions(chosen) %}
    {% set primary = rankmart.primary_metric(rankmart.parse_metrics(chosen.metric)) %}
    {% set cutoff = [primary.get('k') or 0, chosen.depth or primary.get('k') or 0] | min %}
    {{ return([
        rankmart.caution(
            'low_coverage', 'warning',
            'Coverage is too low to trust: only {coverage.coverage:%} of the top {settings.pool_depth} results of {system_name}'
            ~ ' have a label, and the rest count as not relevant. ' ~ rankmart.how_to_fill_gaps(chosen) ~ '.',
            'coverage cross join settings where coverage.coverage < ' ~ rankmart.as_double(chosen.min_coverage),
            'system_name',
        ),
        rankmart.caution(
            'shallow_pool', 'warning',
            '{primary_metric} looks deeper than the top {pool_depth}, below which gaps are neither filled nor counted in the coverage.'
            ~ ' Raise ' ~ rankmart.option('pool_depth') ~ ', or lower the cutoff.',
            'settings where pool_depth < ' ~ cutoff ~ ' and primary_metric = ' ~ rankmart.literal(primary.get('metric', ''))
            ~ ' and (select count(*) from coverage) > 0',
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


{% macro how_to_fill_gaps(chosen) %}
    {{ return(
        'Let the judges label the rest, or add labels' if chosen.judge
        else 'Fill the gaps with ' ~ rankmart.option('judge') ~ ' or ' ~ rankmart.option('judgments')
    ) }}
{% endmacro %}
