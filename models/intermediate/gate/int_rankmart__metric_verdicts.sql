{{ config(enabled=rankmart.feature_is_on('gate')) }}
{%- set settings, sentence = rankmart.settings(), rankmart.sentence %}

with judge_cautions as (
    select * from {{ ref('rankmart__cautions') }}
    where code in ('mock_judge', 'unvalidated_judge', 'chance_judge')
),

findings as (
    select
        *,
        'all' as judge_name,
        case kind when 'min' then figure when 'max_drop' then loss else loss / nullif(abs(baseline_mean), 0) end as value,
        case
            when code in ('holds', 'broken', 'missing_could_decide') and not is_drop then code || '/floor'
            when code = 'holds' and limit_value = 1 and not is_scorer then 'holds/one'
            when code = 'broken' and is_tested then 'broken/tested'
            when code = 'not_significant' and min_detectable_delta is not null then 'not_significant/power'
            when code = 'no_power' and effective_size < n_differing - 1e-9 then 'no_power/weighted'
            else code
        end as finding,
        abs(loss) as change,
        n_absent + n_failed as n_missing,
        cast(floor(effective_size + 0.5) as integer) as n_effective,
        {{ rankmart.missing_share('failed') }} as share_failed,
        {{ rankmart.missing_share('absent') }} as share_absent,
        case when is_scorer then 'cases' else 'queries' end as units,
        case when p_adjusted < 0.00005 then '< 0.0001' else '= ' || {{ rankmart.decimal_text('p_adjusted') }} end as p_text,
        case when k is null and not is_scorer and kept_depth is not null then {{ sentence('figure/depth') }} else baseline_name end
        as other_side,
        '{{ "a run or from the reference" if settings.reference else "a run" }}' as compared_runs,
        coalesce((select min(message) from judge_cautions), {{ sentence('step/queue') }}) as judges_step,
        '{{ rankmart.how_to_fill_gaps() }}' as how_to_fill_gaps
    from {{ ref('int_rankmart__gate_findings') }}
),

figures as (
    select
        *,
        case
            when not is_drop then {{ sentence('figure/mean') }}
            when change < 1e-12 then {{ sentence('figure/equal') }}
            when loss > 0 then {{ sentence('figure/worse') }}
            else {{ sentence('figure/better') }}
        end as figure_text
    from findings
),

summaries as (
    select
        *,
        case
            when basis = 'audit' then {{ sentence('figure/audit') }}
            when counts_zeros then {{ sentence('figure/zeros') }}
            else {{ sentence('figure/labels') }}
        end as summary
    from figures
)

{{ rankmart.rule_verdicts('metric', 'summaries') }}
