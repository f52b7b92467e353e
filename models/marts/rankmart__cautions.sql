{%- do rankmart.log_python_work_due(ref('rankmart__system_metrics'), ref('rankmart__votes')) %}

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

queries as (
    select * from {{ ref('rankmart__queries') }}
),

population as (
    select * from {{ ref('int_rankmart__population') }}
),

labels as (
    select * from {{ ref('rankmart__labels') }}
),

asked as (
    select judge_name, judge_kind, status, reason, 'pairs' as unit from {{ ref('rankmart__votes') }}
    union all
    select judge_name, judge_kind, status, reason, 'matchups' as unit from {{ ref('rankmart__pairwise_verdicts') }}
    where not is_identical
),

live_answers as (
    select * from {{ ref('int_rankmart__live_answers') }}
),

panel as (
    select * from {{ ref('rankmart__panel') }}
),

audit as (
    select * from {{ ref('int_rankmart__audit_summary') }}
),

checked_votes as (
    select * from {{ ref('int_rankmart__checked_votes') }}
),

scorecard as (
    select * from {{ ref('rankmart__judge_scorecard') }}
),

calibration as (
    select * from {{ ref('rankmart__calibration') }}
),

unknowns as (
    select * from {{ ref('rankmart__unknowns') }}
),

unvalidated as (
    select distinct judge_name from {{ ref('rankmart__votes') }}
    where grade is not null and not is_validated
),

lists as (
    select * from {{ ref('rankmart__lists') }}
),

evals as (
    select * from {{ ref('rankmart__evals') }}
),

scorers as (
    select * from {{ ref('rankmart__scorers') }}
),

pool as (
    select * from {{ ref('rankmart__pool') }}
)

{% set chosen = rankmart.settings() %}
{{ (
    rankmart.coverage_cautions(chosen)
    + rankmart.query_cautions(chosen)
    + rankmart.label_cautions(chosen)
    + rankmart.trust_cautions(chosen)
    + rankmart.judge_cautions(chosen)
    + rankmart.eval_cautions()
) | join('\nunion all\n') }}
