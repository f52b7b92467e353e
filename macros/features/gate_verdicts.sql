{#- Selects the rows of rankmart__gate, which the history of the gate keeps too. -#}
{% macro gate_verdicts() %}
{%- set settings = rankmart.settings() %}
{%- set applied = {} %}
{%- for name, definition in rankmart.setting_definitions().items() if definition.get('gate') %}
    {%- do applied.update({name: settings[name]}) %}
{%- endfor %}

with verdicts as (
    select * from {{ ref('int_rankmart__metric_verdicts') }}
    {%- if rankmart.feature_is_on('agreement') %}
    union all
    select * from {{ ref('int_rankmart__kappa_verdicts') }}
    {%- endif %}
    {%- if rankmart.feature_is_on('clicks') %}
    union all
    select * from {{ ref('int_rankmart__online_verdicts') }}
    {%- endif %}
    {%- if rankmart.feature_is_on('judges') %}
    union all
    select * from {{ ref('int_rankmart__win_rate_verdicts') }}
    {%- endif %}
),

caveats as (
    select caveat from ({{ rankmart.evaluation_caveat() }}) as own
    {%- if rankmart.feature_is_on('reference') %}
    union all
    select caveat from {{ ref('int_rankmart__compared_inputs') }}
    {%- endif %}
),

{#- These conditions hold for the whole evaluation. Each makes the verdicts that rest on it inconclusive. #}
cautions as (
    select
        code,
        severity,
        min(message) as message,
        case severity when 'warning' then 1 end as is_warning,
        case code when 'dbt_sample' then 1 when 'baseline_by_alphabet' then 2 when 'reversed_ranks' then 3 else 4 end as place
    from {{ ref('rankmart__cautions') }}
    where code in ('dbt_sample', 'baseline_by_alphabet', 'reversed_ranks', 'unstated_scale')
    group by code, severity
),

rules as (
    {{ rankmart.rule_rows(settings, ['min', 'max_drop', 'max_relative_drop', 'min_kappa', 'min_win_rate']) }}
),

qualified as (
    select
        verdicts.*,
        {#- The outer join below compares this constant, because some warehouses need an equality there. #}
        1 as join_key,
        coalesce(metrics.family <> 'scorer', false) as rests_on_grades,
        verdicts.metric is not null and metrics.metric is null as is_online,
        {#- A rule on a floor also skips the baseline, so the choice of baseline matters to it too. #}
        case rules.kind
            when 'min_kappa' then false
            when 'min_win_rate' then true
            else {{ rankmart.literal(not settings.reference) }} and (rules.kind <> 'min' or rules.only_system is null)
        end as rests_on_baseline
    from verdicts
    inner join rules on verdicts.rule = rules.rule
    left join (select * from {{ ref('rankmart__metrics') }}) as metrics on verdicts.metric = metrics.metric
),

with_cautions as (
    select
        qualified.*,
        cautions.code as caution_code,
        cautions.message,
        row_number() over (partition by rule, system_name, judge_name, segment order by cautions.place) as place
    from qualified
    left join cautions
        on join_key = cautions.is_warning and case cautions.place when 1 then true when 2 then rests_on_baseline else rests_on_grades end
)

select
    system_name,
    rule,
    {{ rankmart.as_text("case when caution_code is null then verdict else 'inconclusive' end") }} as verdict,
    coalesce(message, reason)
    || case when rests_on_baseline then (select coalesce(' ' || max(message), '') from cautions where severity = 'note') else '' end
    || case when is_online then '' else (select coalesce(' ' || max(caveat), '') from caveats) end as reason,
    metric,
    dimension,
    segment,
    judge_name,
    value,
    limit_value,
    rule_order,
    {{ rankmart.as_text(rankmart.literal(tojson(applied))) }} as settings,
    {{ rankmart.as_text('coalesce(caution_code, finding)') }} as finding
from with_cautions
where place = 1
{% endmacro %}
