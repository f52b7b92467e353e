{{ config(enabled=rankmart.feature_is_on('clicks'), tags=['rankmart_rules']) }}
{%- set settings = rankmart.settings() %}
{%- set alpha = rankmart.as_double(settings.alpha) %}

with rules as (
    {{ rankmart.rule_rows(settings, ['min', 'max_drop', 'max_relative_drop']) }}
),

online as (
    select online.*, count(*) over (partition by measure) as n_systems
    from (select * from {{ ref('rankmart__online_metrics') }} where time_period = 'all') as online
),

{#- A system is compared with the system of the same name in the reference. Without a reference, it is compared with the
    baseline. #}
others as (
    {%- if rankmart.feature_is_on('reference') %}
    select
        kept.system_name,
        kept.system_name || ' in evaluation ' || {{ rankmart.as_text('compared_inputs.evaluation_number') }} as other_name,
        measure, value, standard_error
    from ({{ rankmart.reference_rows('rankmart__history_online') }}) as kept
    inner join (
        select distinct evaluation_id, evaluation_number from {{ ref('int_rankmart__compared_inputs') }} where side = 'before'
    ) as compared_inputs
        on kept.evaluation_id = compared_inputs.evaluation_id
    union all
    {%- endif %}
    select compared.system_name, compared.baseline_name as other_name, online.measure, online.value, online.standard_error
    from (select * from {{ ref('rankmart__online_comparisons') }} where time_period = 'all') as compared
    inner join online on compared.baseline_name = online.system_name and compared.measure = online.measure
    where {{ rankmart.literal(not settings.reference) }} and (select count(*) from {{ ref('rankmart__systems') }}) > 1
),

losses as (
    select
        rules.*,
        online.system_name,
        online.value as figure,
        online.n_searches,
        others.other_name,
        others.value as other_value,
        case
            when kind = 'min' then 0 - online.value
            when {{ rankmart.online_is_higher_better('online.measure') }} then others.value - online.value
            else online.value - others.value
        end as loss,
        limit_value * case kind when 'min' then -1 when 'max_drop' then 1 else others.value end as allowed,
        case
            when kind = 'min' then online.standard_error
            else sqrt(power(online.standard_error, 2) + power(others.standard_error, 2))
        end as standard_error,
        count(*) over (partition by rules.rule) as n_tests
    from rules
    inner join online on rules.metric = online.measure
    left join others on online.system_name = others.system_name and online.measure = others.measure
    {#- The baseline is under test only if a rule names it, if it is the only system, or if there is a reference. #}
    where coalesce(
        only_system = online.system_name,
        n_systems = 1 or others.system_name is not null or {{ rankmart.literal(settings.reference is not none) }}
    )
),

tested as (
    select scored.*, {{ rankmart.normal_p_value('z') }} as p_value
    from (select losses.*, loss / standard_error as z from losses) as scored
),

findings as (
    select
        tested.*,
        'all' as judge_name,
        'all' as segment,
        case kind when 'min' then figure when 'max_drop' then loss else loss / nullif(other_value, 0) end as value,
        case
            when dimension <> 'all' then 'no_segments'
            when loss is null then 'no_earlier_figure'
            when standard_error is null then 'few_searches'
            when loss <= allowed + 1e-12 then 'holds'
            when kind = 'min' or {{ rankmart.literal(not settings.significant_only) }} or p_value * n_tests <= {{ alpha }} then 'broken'
            when p_value / 2 <= {{ alpha }} then 'likely_drop'
            else 'not_significant'
        end || case when kind = 'min' and dimension = 'all' and standard_error is not null then '/floor' else '' end as finding
    from tested
)

{{ rankmart.rule_verdicts('online', 'findings') }}
