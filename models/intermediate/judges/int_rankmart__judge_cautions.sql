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
        select judge_name, model_version from {{ ref('int_rankmart__sql_votes') }}
        union all
        select judge_name, other_model_version from {{ rankmart.python_output('int_rankmart__live_answers') }}
    ) as reported
    group by judge_name
),

short_of_votes as (
    select count(*) as n_pairs, (select min_votes from settings) as n_needed
    from panel
    inner join (select * from {{ ref('rankmart__pool') }}) as pool on panel.query_id = pool.query_id and panel.doc_id = pool.doc_id
    where panel.grade is null
),

{#- Judges label only what some system returns, so a query with no results is left out of the means because it went badly. #}
unanswered as (
    select lists.system_name, count(*) as n_queries
    from (select * from {{ ref('rankmart__lists') }}) as lists
    left join (select distinct query_id from labels) as labelled on lists.query_id = labelled.query_id
    where lists.n_results = 0 and labelled.query_id is null and (select count(*) from labels where label_source = 'judge') > 0
    group by lists.system_name
),

{#- The judges that have not passed their check, and whose votes have become labels all the same. #}
unvalidated as (
    select
        checks.*,
        n_gold - n_pairs as n_more,
        (n_gold - n_pairs) * cost_usd as cost,
        judge_kind = 'live' and n_gold >= {{ rankmart.fewest_checked_pairs() }}
        and {{ rankmart.literal(not rankmart.calibrates(given)) }} as could_calibrate
    from (select * from {{ ref('int_rankmart__judge_checks') }} where outcome <> 'validated') as checks
    inner join (
        select judge_name, {{ rankmart.exact_mean('cost_usd') }} as cost_usd
        from votes
        inner join labels on votes.query_id = labels.query_id and votes.doc_id = labels.doc_id
        where labels.is_unvalidated and votes.grade is not null
        group by judge_name
    ) as used on checks.judge_name = used.judge_name
    cross join (
        select count(*) as n_gold from labels
        where label_source = 'gold' and query_id in (select query_id from {{ ref('rankmart__queries') }})
    ) as gold
),

unsettled as (
    select * from {{ ref('rankmart__comparisons') }}
    where open_because = 'judges' and metric in (select primary_metric from settings) and (select count(*) from unvalidated) = 0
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
{%- for status in [
    'failed', 'out_of_range', 'no_text', 'over_budget', 'no_budget', 'not_named', 'stopped', 'pending', 'given_up', 'sampled'
] %}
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
select {{ caution('unvalidated_judge') }} from unvalidated
where outcome = 'few pairs' and not could_calibrate
union all
select {{ caution('unvalidated_judge/live') }} from unvalidated
where outcome = 'few pairs' and could_calibrate and cost is null
union all
select {{ caution('unvalidated_judge/priced') }} from unvalidated
where outcome = 'few pairs' and could_calibrate and cost is not null
union all
select {{ caution('unvalidated_judge/poor') }} from unvalidated
where outcome = 'few poor results'
union all
select {{ caution('chance_judge') }} from unvalidated
where outcome = 'chance'
union all
select {{ caution('judges_could_decide') }} from unsettled
union all
select distinct {{ caution('unvalidated_pairwise_judge') }} from answers
where unit = 'matchup' and status = 'ok'
union all
select {{ caution('calibration') }} from {{ ref('rankmart__calibration') }}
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
