{{ config(enabled=rankmart.feature_is_on('gate')) }}

{#- The verdicts are drawn before the history is written, and published after it. A gate that
    fails stops what follows this table, and its evaluation must be in the history by then. #}
-- depends_on: {{ ref('rankmart__evaluations') }}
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
)

select
    system_name,
    rule,
    {{ rankmart.as_text('verdict') }} as verdict,
    reason || (select coalesce(' ' || max(caveat), '') from caveats) as reason,
    metric,
    dimension,
    segment,
    judge_name,
    value,
    limit_value,
    rule_order,
    {{ rankmart.as_text(rankmart.literal(tojson(applied))) }} as settings
from verdicts
