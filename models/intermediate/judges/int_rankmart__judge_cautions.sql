{{ config(enabled=rankmart.feature_is_on('judges')) }}
{%- set given = rankmart.settings() %}
{%- set text, option = rankmart.as_text, rankmart.option %}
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
        {{ text('count(*)') }} || ' ' || unit || case when count(*) = 1 then '' else 's' end as amount,
        coalesce(' Cause: ' || min(reason), '') as example
    from answers
    where status <> 'ok'
    group by judge_name, status, unit
),

versions as (
    select judge_name, min(model_version) as one, max(model_version) as other
    from (
        select judge_name, model_version from {{ rankmart.python_output('int_rankmart__live_answers') }}
        union all
        select judge_name, other_model_version from {{ rankmart.python_output('int_rankmart__live_answers') }}
    ) as reported
    group by judge_name
),

short_of_votes as (
    select count(*) as n_pairs
    from panel
    inner join (select * from {{ ref('rankmart__pool') }}) as pool on panel.query_id = pool.query_id and panel.doc_id = pool.doc_id
    where panel.n_votes < (select min_votes from settings)
),

{#- Judges label only what some system returns, so such a query leaves the means because it went badly. #}
unanswered as (
    select lists.system_name
    from (select * from {{ ref('rankmart__lists') }}) as lists
    left join (select distinct query_id from labels) as labelled on lists.query_id = labelled.query_id
    where lists.n_results = 0 and labelled.query_id is null and (select count(*) from labels where label_source = 'judge') > 0
),

{#- Live judges are asked for 0 to 3. Recorded ones show their scale only by their votes. #}
judges_scale as (
    select max(case when judge_kind = 'recorded' then grade else 3 end) as top_grade, count(grade) as n_votes from votes
),

of_the_evaluation as (
    select
        'mock_judge' as code, 'warning' as severity,
        'The mock judge gave ' || {{ text('count(*)') }}
        || ' of the answers. It only counts shared words, so these results are no signal of quality.' as message
    from answers
    where judge_kind = 'mock' and status = 'ok'
    having count(*) > 0

    union all
    select
        'votes_' || status, 'warning',
        'The judge ' || judge_name || case status
            when 'failed'
                then ' gave no usable answer for ' || amount
                || '. That is no vote, never grade 0, and the next run asks a live judge again.' || example
            when 'out_of_range'
                then ' gave a grade outside 0-3 for ' || amount || '. That is no vote, unless you set {{ option("clip_grades") }}.'
            when 'no_text'
                then ' skipped ' || amount || ' whose query or document has no text.'
                || ' Give the texts with {{ option("queries") }} and {{ option("docs") }}.'
            when 'over_budget'
                then ' skipped ' || amount || ' when the budget ran out. Run again, or raise the limit: nothing is bought twice.'
            when 'no_budget'
                then ' was not asked about ' || amount || ', because a bare dbt build pays only under a budget.'
                || ' Set {{ option("max_cost") }}, {{ option("max_tokens") }} or {{ option("max_judgments") }}.'
            when 'stopped' then ' was stopped with ' || amount || ' left.' || example
            else ' has not been asked about ' || amount || '. Run `rankmart build` to judge them.'
        end
    from missing_answers

    union all
    select
        'model_version_changed', 'warning',
        'The model behind the judge ' || judge_name || ' has changed: its server has reported both ' || one || ' and ' || other
        || '. Cached votes keep the version that gave them. Name a dated model, so that it cannot change.'
    from versions
    where one <> other and one not like 'code %'

    union all
    select
        'judge_code_changed', 'warning',
        'The file of the judge ' || judge_name || ' has changed since it gave some of the votes in use.'
        || ' If its answers would differ now, change its `version`, and it is asked again.'
    from versions
    where one <> other and one like 'code %'

    union all
    select
        'no_quorum', 'warning',
        {{ text('n_pairs') }} || ' pooled pairs have fewer than the ' || {{ text('min_votes') }}
        || ' votes that they need, and stay unlabelled. See {{ option("min_votes") }}.'
    from short_of_votes
    cross join settings
    where n_pairs > 0

    union all
    select distinct
        'unvalidated_judge', 'warning',
        'The judge ' || judge_name || ' is unvalidated: its labels count, and it was never checked against gold.'
        || ' Give {{ option("qrels") }} that it votes on, with {{ option("calibrate") }} for a live judge.'
    from votes
    where grade is not null and not is_validated and (select count(*) from labels where is_unvalidated) > 0

    union all
    select distinct
        'unvalidated_pairwise_judge', 'note',
        'The pairwise judge ' || judge_name || ' is unvalidated: no human preference was checked against it.'
    from answers
    where unit = 'matchup' and status = 'ok'

    union all
    select 'calibration', 'note', 'Calibrated panel, ' || applies_to || ': ' || note
    from {{ ref('rankmart__calibration') }}

    {%- if rankmart.is_building() and not rankmart.gold_is_mapped(given) %}

    union all
    select
        'unstated_scale', 'warning',
        'The highest gold grade is ' || {{ text('top_gold_grade') }} || ', and the highest of the judges is ' || {{ text('top_grade') }}
        || '. On two scales, equally good results would score apart. Say what the gold grades mean, as with '
        || case
            when top_gold_grade = 2 then '{{ option("grade_map", "0=0,1=1,2=3") }} (or 0=0,1=1,2=2'
            else '{{ option("grade_map", "0=0,1=1,2=1,3=2") }} (or 0=0,1=1,2=2,3=3'
        end || ' if the scale is the same).'
    from settings
    cross join judges_scale
    where
        (select count(*) from labels where label_source = 'judge') > 0
        and ((top_gold_grade = 2 and top_grade = 3) or (top_gold_grade > top_grade and n_votes >= 100))
    {%- endif %}

    {%- if given.aggregate == 'calibrated' %}

    union all
    select
        'calibration_pending', 'warning',
        'The calibrated panel has not seen the current votes, so the gaps are unlabelled. Run `rankmart build`.'
    from settings
    where (select count(grade) from panel) = 0 and (select max(n_votes) from panel) >= min_votes
    {%- endif %}

    {%- if given.judge and not rankmart.calibrates(given) %}

    union all
    select 'idle_judge', 'note', 'The live judges had no gap to fill. To measure them against gold, set {{ option("calibrate") }}.'
    from settings
    where (select count(*) from votes where judge_kind <> 'recorded') = 0
    {%- endif %}
)

select
    'empty_lists_left_out' as code, 'warning' as severity, system_name,
    system_name || ' has no results for ' || {{ text('count(*)') }} || ' queries, which have no gold label and no judged result.'
    || ' They are left out of its means, and do not score 0. Add gold labels for them.' as message
from unanswered
group by system_name

union all

select code, severity, null as system_name, message from of_the_evaluation
