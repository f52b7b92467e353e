{{ config(enabled=rankmart.feature_is_on('evals')) }}
{%- set text = rankmart.as_text %}

with scorers as (
    select * from {{ ref('rankmart__scorers') }}
),

lists as (
    select * from {{ ref('rankmart__lists') }}
)

select
    'unscored_cases' as code, 'warning' as severity, system_name,
    'The mean of ' || scorer || ' for ' || system_name || ' covers ' || {{ text('n_scored') }} || ' of ' || {{ text('n_cases') }}
    || ' cases: the task failed on ' || {{ text('n_task_failures') }} || ', and the scorer raised on ' || {{ text('n_errors') }}
    || ' and declined ' || {{ text('n_declined') }} || '.' as message
from scorers
where n_scored < n_cases and n_errors + n_declined > 0

union all
select
    'failed_repeats', 'warning', system_name,
    system_name || ' failed on ' || {{ text('n_failed_trials') }} || ' of its ' || {{ text('n_cases * n_repeats') }}
    || ' repeats. Each case counts with those that are left.'
from {{ ref('rankmart__evals') }}
where n_repeats > 1 and n_failed_trials > 0

union all
select
    'unvalidated_scorer', 'warning', system_name,
    'The scorer ' || scorer || ' of ' || system_name || ' is unvalidated: it asks a model, and was never checked against human scores.'
from scorers
where not is_validated and n_scored > 0

union all
select
    'few_human_scores', 'note', system_name,
    'The scorer ' || scorer || ' of ' || system_name || ' was checked on only ' || {{ text('n_human') }}
    || ' human scores. About 20 are needed to lean on it.'
from scorers
where uses_llm and n_human between 1 and 19 and n_human < n_scored

union all
select
    'different_cases', 'note', own.system_name,
    {{ text('count(*)') }} || ' cases of ' || own.system_name
    || ' have the id of one of the baseline, and another input. They are not compared.'
from lists as own
inner join lists as theirs on own.query_id = theirs.query_id and own.case_digest <> theirs.case_digest
where theirs.system_name = (select baseline_name from {{ ref('rankmart__settings') }})
group by own.system_name
