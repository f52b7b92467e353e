{{ config(enabled=rankmart.feature_is_on('evals')) }}
{%- set caution = rankmart.caution %}

with scorers as (
    select * from {{ ref('rankmart__scorers') }}
),

evals as (
    select *, n_cases * n_repeats as n_trials from {{ ref('rankmart__evals') }}
),

different_cases as (
    select own.system_name, count(*) as n_cases
    from (select * from {{ ref('rankmart__lists') }}) as own
    inner join (select * from {{ ref('rankmart__lists') }}) as theirs
        on own.query_id = theirs.query_id and own.case_digest <> theirs.case_digest
    where theirs.system_name = (select baseline_name from {{ ref('rankmart__settings') }})
    group by own.system_name
)

select {{ caution('unscored_cases') }} from scorers
where n_scored < n_cases and n_errors + n_declined > 0
union all
select {{ caution('failed_repeats') }} from evals
where n_repeats > 1 and n_failed_trials > 0
union all
select {{ caution('unvalidated_scorer') }} from scorers
where not is_validated and n_scored > 0
union all
select {{ caution('few_human_scores') }} from scorers
where uses_llm and n_human between 1 and 19 and n_human < n_scored
union all
select {{ caution('different_cases') }} from different_cases
