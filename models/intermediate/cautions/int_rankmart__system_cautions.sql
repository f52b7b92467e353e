{%- set given, caution = rankmart.settings(), rankmart.caution %}
{%- set is_weighted = rankmart.weight_column(given, rankmart.population_columns()) %}

with coverage as (
    select * from {{ ref('rankmart__coverage') }}
),

settings as (
    select * from {{ ref('rankmart__settings') }}
),

evidence as (
    select evidence.*, n_absent + n_failed as n_missing, {{ rankmart.evidence_conditions() }}
    from (select * from {{ ref('rankmart__evidence') }}) as evidence
    where dimension = 'all' and metric in (select primary_metric from settings)
),

{#- The plain share of the top results stands in where the primary metric has no coverage of its own. #}
lowest_coverage as (
    select
        coverage.system_name,
        coalesce(evidence.coverage, coverage.coverage) as coverage,
        '{{ rankmart.how_to_fill_gaps() }}' as how_to_fill_gaps
    from coverage
    cross join settings
    left join evidence on coverage.system_name = evidence.system_name and evidence.statistic = 'mean'
),

tests as (
    select *, count(*) over () as n_tests from {{ ref('rankmart__estimates') }}
    where scope = 'whole' and statistic = 'delta' and metric in (select primary_metric from settings)
)

select {{ caution('low_coverage') }} from lowest_coverage
where coverage < {{ rankmart.as_double(given.min_coverage) }}
union all
select {{ caution('no_query_overlap/shared' if given.shared_queries else 'no_query_overlap') }} from coverage
where n_results = 0 and n_zero_result_queries + n_absent_queries > 0
union all
select {{ caution('failed_queries') }} from coverage
where n_failed_queries > 0
union all
select {{ caution('absent_queries/shared' if given.shared_queries else 'absent_queries') }} from coverage
where n_absent_queries > 0 and n_results > 0
union all
select {{ caution('unscored_queries') }} from coverage
where n_unscored_queries > 0
union all
select {{ caution('few_queries_compared') }} from evidence
where statistic = 'delta' and n_compared > 0 and not (has_the_traffic and has_enough_answers and has_enough_present)
union all
select {{ caution('missing_could_decide') }} from evidence
where statistic = 'delta' and n_compared > 0 and value_min < value_max and value_min * value_max < 1e-12
union all
select {{ caution('too_few_queries/weighted' if is_weighted else 'too_few_queries') }} from tests
where
    {{ rankmart.cannot_reach_alpha('case when n_differing = 0 then n_weighted else effective_size end', 'n_tests') }}
    and basis = 'labels' and not coalesce(verdict in ('better', 'worse') and test_method = 'sign_flip', false)
