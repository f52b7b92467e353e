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
    {%- if rankmart.feature_is_on('judges') %}
    union all
    select * from {{ ref('int_rankmart__win_rate_verdicts') }}
    {%- endif %}
),

caveats as (
    select caveat from ({{ rankmart.evaluation_caveat() }}) as own
    {%- if rankmart.feature_is_on('reference') %}
    union all
    select caveat from {{ ref('int_rankmart__sides') }}
    {%- endif %}
),

{#- What holds for the whole evaluation. A doubt leaves the verdicts that rest on it open. #}
cautions as (
    select
        min(case when code = 'dbt_sample' then message end) as build_doubt,
        min(case when code in ('unstated_scale', 'reversed_ranks') then message end) as input_doubt,
        min(case when code = 'baseline_by_alphabet' and severity = 'warning' then message end) as baseline_doubt,
        min(case when code = 'baseline_by_alphabet' and severity = 'note' then message end) as baseline_note
    from {{ ref('rankmart__cautions') }}
),

rules as (
    {{ rankmart.rule_rows(settings, ['min', 'max_drop', 'max_relative_drop', 'min_kappa', 'min_win_rate']) }}
),

qualified as (
    select
        verdicts.*,
        cautions.*,
        coalesce(metrics.family <> 'scorer', false) as rests_on_grades,
        {#- The baseline is also the system that a floor passes over. #}
        case rules.kind
            when 'min_kappa' then false
            when 'min_win_rate' then true
            else {{ rankmart.literal(not settings.reference) }} and (rules.kind <> 'min' or rules.only_system is null)
        end as rests_on_baseline
    from verdicts
    cross join cautions
    inner join rules on verdicts.rule = rules.rule
    left join (select * from {{ ref('rankmart__metrics') }}) as metrics on verdicts.metric = metrics.metric
),

doubted as (
    select
        *,
        coalesce(build_doubt, case when rests_on_baseline then baseline_doubt end, case when rests_on_grades then input_doubt end) as doubt
    from qualified
)

select
    system_name,
    rule,
    {{ rankmart.as_text("case when doubt is null then verdict else 'inconclusive' end") }} as verdict,
    coalesce(doubt, reason) || coalesce(case when rests_on_baseline then ' ' || baseline_note end, '')
    || (select coalesce(' ' || max(caveat), '') from caveats) as reason,
    metric,
    dimension,
    segment,
    judge_name,
    value,
    limit_value,
    rule_order,
    {{ rankmart.as_text(rankmart.literal(tojson(applied))) }} as settings
from doubted
{% endmacro %}
