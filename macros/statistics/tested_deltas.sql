{#- Ends a WITH clause with `tested_deltas`: the paired t-test of each sample in the CTE `samples`, which has
    the `keys`, value and weight_share. Holm's correction runs within each metric. `sums` are columns to add up.

    These tests are not resampled, since 10,000 draws give no p-value that is small enough for hundreds of them. -#}
{% macro tested_deltas(samples, keys, sums=[]) %}
sizes as (
    select
        {{ keys }},
        {%- for column in sums %}
        {{ rankmart.exact_sum(column) }} as {{ column }},
        {%- endfor %}
        {{ rankmart.weighted_mean('value') }} as delta,
        count(*) as n_queries,
        {{ rankmart.count_where('value <> 0 and weight_share > 0') }} as n_differing
    from {{ samples }}
    group by {{ keys }}
),

tested_deltas as (
    select
        sizes.*,
        tests.ci_low,
        tests.ci_high,
        tests.p_value,
        tests.p_adjusted,
        {#- The t-test would call two equal deltas certain, where no exact test could reach alpha. #}
        case
            when {{ rankmart.cannot_reach_alpha('n_differing', 1, rankmart.settings().alpha) }} then 'no detectable difference'
            else {{ rankmart.as_text(rankmart.verdict('sizes.delta', 'tests.p_adjusted', 'metrics.higher_is_better')) }}
        end as verdict,
        {{ rankmart.equivalence('tests.ci_low', 'tests.ci_high', 'n_differing', 'n_queries', 'metrics.higher_is_better') }} as equivalence
    from sizes
    inner join (select * from {{ ref('rankmart__metrics') }}) as metrics on sizes.metric = metrics.metric
    left join ({{ rankmart.t_tests(samples, keys, 'metric') }}) as tests
        on {% for key in keys.split(', ') %}{{ ' and ' if not loop.first }}sizes.{{ key }} = tests.{{ key }}{% endfor %}
)
{% endmacro %}
