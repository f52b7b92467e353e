{%- set given = rankmart.settings() %}
{%- set text, percent, option = rankmart.as_text, rankmart.percent_text, rankmart.option %}
{%- do rankmart.log_python_work_due() %}

with settings as (
    select * from {{ ref('rankmart__settings') }}
),

coverage as (
    select * from {{ ref('rankmart__coverage') }}
),

system_metrics as (
    select * from {{ ref('rankmart__system_metrics') }}
),

comparisons as (
    select * from {{ ref('rankmart__comparisons') }}
),

primary_metric as (
    select * from {{ ref('rankmart__metrics') }}
    where is_primary
),

labelled as (
    select distinct query_id from {{ ref('rankmart__labels') }}
),

queries as (
    select
        count(*) as n_scored,
        count(weight) as n_weighted,
        count(*) - count(labelled.query_id) as n_unlabelled
    from (select * from {{ ref('rankmart__queries') }}) as scored
    left join labelled on scored.query_id = labelled.query_id
),

population as (
    select query_id from {{ ref('int_rankmart__population') }}
),

unscored_labels as (
    select count(*) as n_queries
    from labelled
    left join population on labelled.query_id = population.query_id
    where population.query_id is null
),

left_out as (
    select metric, max(n_nothing_relevant) as n_left_out, max(n_queries + n_nothing_relevant + n_failed_queries) as n_queries
    from system_metrics
    group by metric
),

of_systems as (
    select
        'low_coverage' as code, 'warning' as severity, system_name,
        'Coverage is too low to trust: only ' || {{ percent('coverage.coverage') }} || ' of the top ' || {{ text('pool_depth') }}
        || ' results of ' || system_name || ' have a label, and the rest count as not relevant. '
        || '{{ rankmart.how_to_fill_gaps() }}.' as message
    from coverage
    cross join settings
    where coverage.coverage < {{ rankmart.as_double(given.min_coverage) }}

    union all
    select
        'no_query_overlap', 'warning', system_name,
        system_name || ' has no results for any of the ' || {{ text('n_queries') }} || ' scored queries, so it scores 0 on each.'
        || ' Check that the run and the labels use the same query ids.'
    from coverage
    where n_results = 0 and n_zero_result_queries > 0

    union all
    select
        'failed_queries', 'warning', system_name,
        system_name || ' failed on ' || {{ text('n_failed_queries') }} || ' of ' || {{ text('n_queries') }}
        || ' queries. They are left out of its means and comparisons.'
    from coverage
    where n_failed_queries > 0

    union all
    select
        'unscored_queries', 'note', system_name,
        system_name || ' answers ' || {{ text('n_unscored_queries') }}
        || ' queries outside the query set. They are neither judged nor scored.'
    from coverage
    where n_unscored_queries > 0

    union all
    select
        'too_few_queries', 'warning', system_name,
        'With ' || {{ text('n_queries') }} || ' paired queries, no difference between ' || system_name
        || ' and the baseline can reach significance. Add queries.'
    from comparisons
    inner join primary_metric on comparisons.metric = primary_metric.metric
    where {{ rankmart.cannot_reach_alpha('n_queries', '(select count(distinct system_name) from comparisons)', given.alpha) }}
),

of_the_evaluation as (
    select
        'shallow_pool' as code, 'warning' as severity,
        metric || ' looks deeper than the top ' || {{ text('pool_depth') }}
        || ', below which gaps are neither filled nor counted in the coverage.'
        || ' Raise {{ option("pool_depth") }}, or lower the cutoff.' as message
    from primary_metric
    cross join settings
    where pool_depth < k and pool_depth < {{ given.depth or 'k' }} and baseline_name is not null

    union all
    select
        'nothing_relevant', 'note',
        {{ text('n_left_out') }} || ' of ' || {{ text('n_queries') }} || ' queries have nothing relevant, and are left out of '
        || metric || '.'
    from left_out
    where n_left_out > 0

    union all
    select
        'unlabelled_queries', 'note',
        {{ text('n_unlabelled') }} || ' queries have no label that counts, and so nothing relevant.'
        || ' Label them, or leave them out of the query set.'
    from queries
    where n_unlabelled > 0 and (select count(*) from labelled) > 0 and (select max(n_left_out) from left_out) > 0

    union all
    select 'unscored_labels', 'note', {{ text('n_queries') }} || ' labelled queries are not among the queries given, and are not scored.'
    from unscored_labels
    where n_queries > 0

    union all
    select distinct 'stale_statistics', 'warning', 'Intervals and p-values are not shown, as they are ' || statistics_status || '.'
    from system_metrics
    where statistics_status <> 'current'

    union all
    select
        'threshold_above_gold', 'warning',
        'No gold label reaches the threshold of ' || {{ text('threshold') }} || ': the highest is ' || {{ text('top_gold_grade') }}
        || '. See {{ option("threshold") }} and {{ option("grade_map") }}.'
    from settings
    where top_gold_grade < threshold

    {%- if not given.threshold %}

    union all
    select 'binary_gold', 'note', 'The gold labels are binary, so grade 1 counts as relevant.'
    from settings
    where threshold = 1
    {%- endif %}

    {%- if given.gain == 'exponential' %}

    union all
    select
        'steep_gain', 'warning',
        'Gold grades reach ' || {{ text('top_gold_grade') }} || ', so exponential gain lets the top grade drown the rest.'
        || ' Consider {{ option("grade_map") }} or {{ option("gain", "linear") }}.'
    from settings
    where top_gold_grade > 5
    {%- endif %}

    {%- if given.sample %}

    union all
    select
        'sample', 'note',
        'A sample of ' || {{ text('n_scored') }} || ' from a population of ' || {{ text('(select count(*) from population)') }}
        || ' queries is scored ({{ "drawn by traffic" if given.sample_weight else "stratified" if given.sample_by else "random" }},'
        || ' seed {{ given.seed }}).'
    from queries
    {%- endif %}

    {%- if given.weight %}

    union all
    select 'not_weighted_again', 'note', 'The queries were drawn by traffic, so they are not weighted again.'
    from queries
    where n_weighted = 0
    {%- endif %}
),

cautions as (
    select code, severity, system_name, message from of_systems
    union all
    select code, severity, null as system_name, message from of_the_evaluation
    {%- for feature, name in {
        'judges': 'int_rankmart__judge_cautions',
        'agreement': 'int_rankmart__agreement_cautions',
        'audit': 'int_rankmart__audit_cautions',
        'unknowns': 'int_rankmart__unknowns_cautions',
        'evals': 'int_rankmart__eval_cautions',
    }.items() if rankmart.feature_is_on(feature) %}
    union all
    select code, severity, system_name, message from {{ ref(name) }}
    {%- endfor %}
)

select
    {{ text('code') }} as code,
    {{ text('severity') }} as severity,
    {{ text('system_name') }} as system_name,
    {{ text('message') }} as message
from cautions
