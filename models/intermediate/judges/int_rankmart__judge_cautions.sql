{{ config(enabled=rankmart.feature_is_on('judges')) }}
{%- set given, caution = rankmart.settings(), rankmart.caution %}
-- depends_on: {{ ref('rankmart__inputs') }}

with settings as (
    select * from {{ ref('rankmart__settings') }}
),

votes as (
    select * from {{ ref('rankmart__votes') }}
),

panel as (
    select * from {{ ref('rankmart__panel') }}
),

labels as (
    select * from {{ ref('rankmart__labels') }}
),

answers as (
    select judge_name, judge_kind, status, reason, 'pair' as unit from votes
    union all
    select judge_name, judge_kind, status, reason, 'matchup' as unit from {{ ref('rankmart__pairwise_verdicts') }}
    where not is_identical
),

missing_answers as (
    select
        judge_name,
        status,
        count(*) as n_answers,
        unit || case when count(*) = 1 then '' else 's' end as units,
        coalesce(' Cause: ' || min(reason), '') as cause
    from answers
    where status <> 'ok'
    group by judge_name, status, unit
),

versions as (
    select
        judge_name,
        min(model_version) as one,
        max(model_version) as other,
        {{ rankmart.matches('min(model_version)', '^code [0-9a-f]{12}$') }} as is_code_hash
    from (
        select judge_name, model_version from {{ rankmart.python_output('int_rankmart__live_answers') }}
        union all
        select judge_name, other_model_version from {{ rankmart.python_output('int_rankmart__live_answers') }}
    ) as reported
    group by judge_name
),

short_of_votes as (
    select count(*) as n_pairs, (select min_votes from settings) as n_needed
    from panel
    inner join (select * from {{ ref('rankmart__pool') }}) as pool on panel.query_id = pool.query_id and panel.doc_id = pool.doc_id
    where panel.n_votes < (select min_votes from settings)
),

{#- Judges label only what some system returns, so such a query leaves the means because it went badly. #}
unanswered as (
    select lists.system_name, count(*) as n_queries
    from (select * from {{ ref('rankmart__lists') }}) as lists
    left join (select distinct query_id from labels) as labelled on lists.query_id = labelled.query_id
    where lists.n_results = 0 and labelled.query_id is null and (select count(*) from labels where label_source = 'judge') > 0
    group by lists.system_name
),

{#- Live judges are asked for 0 to 3. Recorded ones show their scale only by their votes. #}
scales as (
    select settings.top_gold_grade, judges.*
    from settings
    cross join (
        select max(case when judge_kind = 'recorded' then grade else 3 end) as top_grade, count(grade) as n_votes from votes
    ) as judges
    where (select count(*) from labels where label_source = 'judge') > 0
        and {{ rankmart.literal(rankmart.is_building() and not rankmart.gold_is_mapped(given)) }}
)

select {{ caution('mock_judge') }} from (select count(*) as n_answers from answers where judge_kind = 'mock' and status = 'ok') as mock
where n_answers > 0
{%- for status in ['failed', 'out_of_range', 'no_text', 'over_budget', 'no_budget', 'stopped', 'pending'] %}
union all
select {{ caution('votes_' ~ status) }} from missing_answers
where status = '{{ status }}'
{%- endfor %}
union all
select {{ caution('model_version_changed') }} from versions
where one <> other and not is_code_hash
union all
select {{ caution('judge_code_changed') }} from versions
where one <> other and is_code_hash
union all
select {{ caution('no_quorum') }} from short_of_votes
where n_pairs > 0
union all
select distinct {{ caution('unvalidated_judge') }} from votes
where grade is not null and not is_validated and (select count(*) from labels where is_unvalidated) > 0
union all
select distinct {{ caution('unvalidated_pairwise_judge') }} from answers
where unit = 'matchup' and status = 'ok'
union all
select {{ caution('calibration') }} from {{ ref('rankmart__calibration') }}
union all
select {{ caution('calibration_pending') }} from settings
where {{ rankmart.literal(given.aggregate == 'calibrated') }}
    and (select count(grade) from panel) = 0 and (select max(n_votes) from panel) >= min_votes
union all
select {{ caution('unstated_scale') }} from scales
where top_gold_grade = 2 and (top_grade = 3 or (top_grade < 2 and n_votes >= 100))
union all
select {{ caution('unstated_scale/higher') }} from scales
where top_gold_grade <> 2 and top_gold_grade > top_grade and n_votes >= 100
union all
select {{ caution('idle_judge') }} from settings
where {{ rankmart.literal(given.judge | length > 0 and not rankmart.calibrates(given)) }}
    and (select count(*) from votes where judge_kind <> 'recorded') = 0
union all
select {{ caution('empty_lists_left_out') }} from unanswered
