{{ config(enabled=rankmart.feature_is_on('gate')) }}
{%- set has_reference = rankmart.feature_is_on('reference') %}

{#- With a reference, the rules on drops measure from that and not from the baseline. #}
with estimates as (
    select * from {{ ref('rankmart__estimates') }}
    where statistic = 'mean' or {{ rankmart.literal(not rankmart.settings().reference) }}
    {%- if has_reference %}
    union all
    select * from {{ ref('int_rankmart__reference_estimates') }}
    {%- endif %}
),

of_rules as (
    select
        subjects.rule, subjects.system_name, subjects.segment,
        value as estimate, basis, obstacle, doubt, p_value, standard_error, freedom, n_looks, n_weighted, n_differing, effective_size,
        human_low, human_high,
        count(*) over (partition by subjects.rule) as n_tests,
        {#- This one is adjusted only for the system's own segments, so that no other system can raise it. #}
        p_value / 2 * count(*) over (partition by subjects.rule, subjects.system_name) as p_one_sided
    from (select * from {{ ref('int_rankmart__gate_subjects') }}) as subjects
    inner join estimates
        on
            subjects.statistic = estimates.statistic and subjects.system_name = estimates.system_name and subjects.metric = estimates.metric
            and subjects.dimension = estimates.dimension and subjects.segment = estimates.segment
    where estimates.scope in ('whole', 'segment', 'only language')
),

{#- Holm's correction runs over the systems and segments of each rule. #}
adjusted as (
    {{ rankmart.with_holm('of_rules', 'rule') }}
)

select adjusted.*, detection.critical_delta, detection.min_detectable_delta
from adjusted
left join ({{ rankmart.power_of_tests('adjusted', 'rule, system_name, segment', 'rule') }}) as detection
    on adjusted.rule = detection.rule and adjusted.system_name = detection.system_name and adjusted.segment = detection.segment
