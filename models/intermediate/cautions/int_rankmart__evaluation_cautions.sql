{%- set given, caution = rankmart.settings(), rankmart.caution %}
{%- set weight = rankmart.weight_column(given, rankmart.population_columns()) %}
{%- set foreign_names = [] %}
{%- for name in given.metric if rankmart.metric_name(name).split(':')[0] != (name | lower).split(':')[0] %}
    {%- do foreign_names.append(rankmart.metric_name(name)) %}
{%- endfor %}

with settings as (
    select * from {{ ref('rankmart__settings') }}
),

system_metrics as (
    select * from {{ ref('rankmart__system_metrics') }}
),

labelled as (
    select distinct query_id from {{ ref('rankmart__labels') }}
),

{#- One row, with all that is known of the evaluation as a whole. #}
evaluation as (
    select
        settings.*,
        queries.*,
        (select count(*) from {{ ref('int_rankmart__population') }}) as n_population,
        {{ rankmart.literal(rankmart.suites_left_out() | join(', ')) }} as other_suites,
        '{{ foreign_names | first | default("") }}' as metric,
        '{{ "drawn by traffic" if given.sample_weight else "stratified" if given.sample_by else "random" }}' as method,
        {{ given.seed }} as seed
    from settings
    cross join (
        select count(*) as n_scored, count(weight) as n_weighted, count(*) - count(labelled.query_id) as n_unlabelled
        from (select * from {{ ref('rankmart__queries') }}) as scored
        left join labelled on scored.query_id = labelled.query_id
    ) as queries
),

unscored_labels as (
    select count(*) as n_queries
    from labelled
    left join (select query_id from {{ ref('int_rankmart__population') }}) as population on labelled.query_id = population.query_id
    where population.query_id is null
),

left_out as (
    select metric, max(n_nothing_relevant) as n_left_out, max(n_queries + n_nothing_relevant + n_failed_queries) as n_queries
    from system_metrics
    group by metric
)

select {{ caution('nothing_relevant') }} from left_out
where n_left_out > 0
union all
select {{ caution('unlabelled_queries') }} from evaluation
where n_unlabelled > 0 and (select count(*) from labelled) > 0 and (select max(n_left_out) from left_out) > 0
union all
select {{ caution('unscored_labels') }} from unscored_labels
where n_queries > 0
union all
select distinct {{ caution('not_resampled') }} from system_metrics
where basis = 'labels' and test_method <> '{{ given.test }}'
union all
select {{ caution('suites_left_out') }} from evaluation
where other_suites <> ''
union all
select {{ caution('no_labels') }} from evaluation
where top_gold_grade is null and panel_size = 0 and (select count(mean) from system_metrics) = 0
    and {{ rankmart.literal(not given.pairwise_judge) }}
union all
select {{ caution('threshold_above_gold') }} from evaluation
where top_gold_grade < threshold
union all
select {{ caution('binary_gold') }} from evaluation
where threshold = 1 and {{ rankmart.literal(not given.threshold) }}
union all
select {{ caution('steep_gain') }} from evaluation
where top_gold_grade > 5 and {{ rankmart.literal(given.gain == 'exponential') }}
union all
select {{ caution('other_conventions') }} from evaluation
where metric <> '' and {{ rankmart.literal(not (given.preset or ('gain' in rankmart.given_settings() and given.threshold))) }}
union all
select {{ caution('dbt_sample') }} from evaluation
where {{ rankmart.literal(rankmart.is_dbt_sample()) }}
union all
select {{ caution('sample') }} from evaluation
where {{ rankmart.literal(given.sample is not none) }}
union all
select {{ caution('not_weighted_again') }} from evaluation
where n_weighted = 0 and {{ rankmart.literal(given.weight is not none and weight is not none) }}
