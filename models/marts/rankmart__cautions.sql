{{ config(post_hook="{{ rankmart.log_warnings(this) }}") }}
{%- set given = rankmart.settings() %}
{%- set text, percent, option = rankmart.as_text, rankmart.percent_text, rankmart.option %}
{%- set left_out_text = 'This is the suite ' ~ given.suite ~ '. Left out: ' ~ rankmart.suites_left_out() | join(', ')
    ~ '. Build each with ' ~ option('suite') ~ ', or all with `rankmart build --all-suites`.' %}
{%- if rankmart.suites_left_out() and rankmart.is_building() and not rankmart.cli_request() %}
    {%- do log('rankmart: ' ~ left_out_text, info=true) %}
{%- endif %}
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

evidence as (
    select evidence.*, {{ rankmart.evidence_conditions() }}
    from (select * from {{ ref('rankmart__evidence') }}) as evidence
    where dimension = 'all' and metric in (select metric from primary_metric)
),

test_sizes as (
    select
        system_name,
        {{ rankmart.count_where('weight_share > 0') }} as n_paired,
        {{ rankmart.count_where('weight_share > 0 and value <> 0') }} as n_differing,
        max(effective_size) as effective_size,
        count(*) over () as n_tests
    from {{ ref('int_rankmart__samples') }}
    where statistic = 'delta' and metric in (select metric from primary_metric)
    group by system_name
),

{#- The first system is the baseline unless one is named. In a folder or a relation, the alphabet decides which that is. #}
by_alphabet as (
    select
        systems.system_name,
        systems.is_baseline,
        coalesce(inputs.is_from_folder, count(*) over () - count(inputs.input_name) over () > 1) as is_sorted,
        {{ rankmart.baseline_likeness('systems.system_name') }} as likeness
    from (select * from {{ ref('rankmart__systems') }}) as systems
    left join (select * from {{ ref('stg_rankmart__inputs') }} where input_kind = 'runs') as inputs
        on systems.system_name = inputs.input_name
    where {{ rankmart.literal(not given.baseline) }}
),

rivals as (
    select
        chosen.system_name,
        min(case when other.likeness >= greatest(chosen.likeness, 1) then other.system_name end) as rival_name
    from by_alphabet as chosen
    cross join by_alphabet as other
    where chosen.is_baseline and chosen.is_sorted and chosen.system_name <> {{ rankmart.logged_system("''") }} and not other.is_baseline
    group by chosen.system_name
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
    select query_id, query_text from {{ ref('int_rankmart__population') }}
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

{{ rankmart.join_cautions() }}

of_systems as (
    select
        'low_coverage' as code, 'warning' as severity, system_name,
        'Coverage is too low to trust: only ' || {{ percent('lowest') }} || ' of the top ' || {{ text('pool_depth') }}
        || ' results of ' || system_name || ' have a label, and the rest count as not relevant. '
        || '{{ rankmart.how_to_fill_gaps() }}.' as message
    from (
        select
            coverage.system_name,
            case when evidence.coverage < coverage.coverage then evidence.coverage else coverage.coverage end as lowest
        from coverage
        left join evidence on coverage.system_name = evidence.system_name and evidence.statistic = 'mean'
    ) as shares
    cross join settings
    where lowest < {{ rankmart.as_double(given.min_coverage) }}

    union all
    select
        'no_query_overlap', 'warning', system_name,
        system_name || ' has no results for any of the ' || {{ text('n_queries') }} || ' scored queries'
        || '{{ ", so it scores 0 on each" if not given.shared_queries }}.'
    from coverage
    where n_results = 0 and n_zero_result_queries + n_absent_queries > 0

    union all
    select
        'failed_queries', 'warning', system_name,
        system_name || ' failed on ' || {{ text('n_failed_queries') }} || ' of ' || {{ text('n_queries') }}
        || ' queries. They are left out of its means and comparisons.'
    from coverage
    where n_failed_queries > 0

    union all
    select
        'absent_queries', 'note', system_name,
        system_name || ' does not mention ' || {{ text('n_absent_queries') }} || ' of ' || {{ text('n_queries') }} || ' queries. They '
        || '{{ "are left out of its means and comparisons" if given.shared_queries else "score 0 where they have labels" }}.'
    from coverage
    where n_absent_queries > 0 and n_results > 0

    union all
    select
        'few_queries_compared', 'warning', system_name,
        'Only ' || {{ text('n_compared') }} || ' of ' || {{ text('n_intended') }} || ' queries compare ' || system_name || ' with '
        || baseline_name || ': ' || {{ text('n_failed') }} || ' failed, ' || {{ text('n_absent') }} || ' are absent from a run, and '
        || {{ text('n_not_sampled') }} || ' were not sampled. rankmart__evidence accounts for them all, and for their weight.'
    from evidence
    where statistic = 'delta' and n_compared > 0 and not (has_the_traffic and has_enough_answers and has_enough_present)

    union all
    select
        'missing_could_decide', 'warning', system_name,
        {{ text('n_absent + n_failed') }} || ' absent or failed queries could decide the verdict on ' || system_name
        || ': its ' || metric || ' delta could lie from ' || {{ rankmart.decimal_text('value_min') }} || ' to '
        || {{ rankmart.decimal_text('value_max') }}
        || '. Run them, give those with no results as empty, or set {{ option("shared_queries") }}.'
    from evidence
    where statistic = 'delta' and n_compared > 0 and value_min < value_max and value_min * value_max < 1e-12

    union all
    select
        'baseline_by_alphabet', case when rival_name is null then 'note' else 'warning' end, system_name,
        system_name || ' is the baseline only because it comes first in the alphabet'
        || coalesce(', and ' || rival_name || ' sounds like one', '') || '. Name it with {{ option("baseline") }}.'
    from rivals

    {%- if rankmart.has_store() %}

    union all
    select
        case when loads.notes like '%against their stated order%' then 'reversed_ranks' else 'rising_scores' end, 'warning', input_name,
        'The lists of ' || input_name || ' were in rising order of score, as distances are, and are scored in reverse.'
        || ' To keep their order, load them with --column engine_score=NAME. If the scores are right, sort and rank by them.'
    from (select * from {{ ref('stg_rankmart__inputs') }}) as inputs
    inner join (select * from {{ rankmart.store_table('loads') }}) as loads on inputs.load_id = loads.load_id
    where loads.notes like '%its lists are in rising order of score%'
    {%- endif %}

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
        'With ' || {{ text('n_paired') }} || ' paired queries, of which ' || {{ text('n_differing') }} || ' differ,'
        || '{{ " and these weights," if given.weight }} no difference between ' || system_name
        || ' and the baseline can reach significance by an exact test. Add queries.'
    from test_sizes
    where
        {{ rankmart.cannot_reach_alpha('case when n_differing = 0 then n_paired else effective_size end', 'n_tests', given.alpha) }}
        and system_name not in (
            select system_name from comparisons
            where verdict in ('better', 'worse') and test_method = 'sign_flip' and metric in (select metric from primary_metric)
        )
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
    select distinct
        'not_resampled', 'note', 'Intervals and p-values are those of the t-test. `rankmart build` resamples them.'
    from system_metrics
    where test_method <> '{{ given.test }}'

    {%- if rankmart.suites_left_out() %}

    union all
    select 'suites_left_out', 'note', {{ rankmart.literal(left_out_text) }}
    from settings
    {%- endif %}

    union all
    select
        'no_labels', 'note',
        'There are no labels, so only the rankings are compared. To score them, give {{ option("qrels") }}, '
        || '{{ option("judgments") }} or {{ option("judge") }}.'
    from settings
    where top_gold_grade is null and panel_size = 0 and (select count(mean) from system_metrics) = 0
        and {{ rankmart.literal(not given.pairwise_judge) }}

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

    {%- for name in given.metric if rankmart.metric_name(name).split(':')[0] != (name | lower).split(':')[0] %}
    {%- if loop.first and not (given.preset or ('gain' in rankmart.given_settings() and given.threshold)) %}

    union all
    select
        'other_conventions', 'note',
        '{{ rankmart.metric_name(name) }} was asked for by the name that trec_eval or ir_measures gives it. They use linear gain,'
        || ' and count grade 1 as relevant. For their figures, set {{ option("preset", "trec") }}.'
    from settings
    {%- endif %}
    {%- endfor %}

    {%- if rankmart.is_dbt_sample() %}

    union all
    select
        'dbt_sample', 'warning',
        'This build ran under dbt --sample, so it may have seen only part of the inputs.'
        || ' It cannot pass the gate, and it is not recorded in the history. Build without --sample for a verdict.'
    from settings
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
    union all
    select code, severity, system_name, message from of_ids
    {%- for feature, name in {
        'judges': 'int_rankmart__judge_cautions',
        'clicks': 'int_rankmart__click_cautions',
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
