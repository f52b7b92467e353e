{{ config(enabled=rankmart.feature_is_on('judges')) }}
{%- set settings = rankmart.settings() %}
{%- set recorded = ref('stg_rankmart__recorded_votes') %}
{%- do rankmart.refuse_rows(
    'select distinct judge_name from ' ~ recorded ~ " where judge_name = 'clicks'",
    'A recorded judge has the name of the search log', 'Rename it.'
) if rankmart.has_search_log() %}
{%- do rankmart.refuse_rows(
    'select distinct judge_name from ' ~ rankmart.python_output('int_rankmart__live_answers') ~ " where purpose = 'pointwise'"
    ~ ' and judge_name in (select judge_name from ' ~ ref('int_rankmart__sql_votes') ~ ')',
    'Two judges have the same name', 'Add name=NAME to one of them.'
) if rankmart.sql_judges() and rankmart.python_judges(settings) %}

with pairs as (
    select * from {{ ref('int_rankmart__pairs_to_judge') }}
    where example_number is null
),

live as (
    select * from {{ rankmart.python_output('int_rankmart__live_answers') }}
    where purpose = 'pointwise'
),

live_judges as (
    {{ rankmart.live_judges(rankmart.python_judges(settings), 'live') }}
),

votes as (
    {#- Where dbt cannot run Python, `live` is as the last `rankmart build` left it. A vote
        counts only for the judge and the texts that it was given for. #}
    select
        live_judges.judge_name,
        live_judges.judge_kind,
        pairs.query_id,
        pairs.doc_id,
        live.grade,
        coalesce(live.status, 'pending') as status,
        live.reason,
        live.score,
        live.cost_usd
    from pairs
    cross join live_judges
    left join live
        on
            live_judges.judge_spec = live.judge_spec
            and pairs.query_id = live.query_id
            and pairs.doc_id = live.subject_id
            and pairs.content_hash = live.content_hash

    union all

    select
        judge_name,
        'live' as judge_kind,
        query_id,
        doc_id,
        grade,
        status,
        reason,
        {{ rankmart.as_double('null') }} as score,
        cost_usd
    from {{ ref('int_rankmart__sql_votes') }}

    union all

    select
        judge_name,
        'recorded' as judge_kind,
        query_id,
        doc_id,
        grade,
        case when grade is null then 'failed' else 'ok' end as status,
        reason,
        {{ rankmart.as_double('null') }} as score,
        cost_usd
    from {{ ref('stg_rankmart__recorded_votes') }}
    {%- if rankmart.feature_is_on('clicks') %}

    union all

    select
        'clicks' as judge_name,
        'recorded' as judge_kind,
        query_id,
        doc_id,
        grade,
        'ok' as status,
        {{ rankmart.as_text('clicks') }} || ' clicks in ' || {{ rankmart.as_text('impressions') }} || ' impressions, where '
        || {{ rankmart.as_text('cast(round(expected_clicks) as bigint)') }} || ' would be usual.' as reason,
        {{ rankmart.as_double('null') }} as score,
        {{ rankmart.as_double('null') }} as cost_usd
    from {{ ref('rankmart__click_rates') }}
    where grade is not null
    {%- endif %}
),

on_scale as (
    select
        votes.*,
        case
            when grade between 0 and 3 then grade
            {%- if settings.clip_grades %}
            when grade < 0 then 0
            when grade > 3 then 3
            {%- endif %}
        end as usable_grade
    from votes
)

select
    judge_name,
    judge_kind,
    query_id,
    doc_id,
    usable_grade as grade,
    case when status = 'ok' and usable_grade is null then 'out_of_range' else status end as status,
    reason,
    score,
    cost_usd
from on_scale
