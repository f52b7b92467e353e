{{ config(enabled=rankmart.feature_is_on('dashboard')) }}
-- depends_on: {{ ref('rankmart__evaluations') }}

with verdicts as (
    {%- if rankmart.feature_is_on('gate') %}
    {{ rankmart.gate_verdicts() }}
    {%- else %}
    {{ rankmart.literal_rows(dict(
        dict.fromkeys(['rule', 'system_name', 'judge_name', 'metric', 'dimension', 'segment', 'verdict', 'reason'], 'string'),
        value='double', limit_value='double',
    )) }}
    {%- endif %}
)

select
    settings.suite,
    settings.as_of_date,
    settings.invocation_id as evaluation_id,
    settings.evaluated_at,
    {%- for column in ['rule', 'system_name', 'judge_name', 'metric', 'dimension', 'segment', 'verdict', 'reason', 'value'] %}
    verdicts.{{ column }},
    {%- endfor %}
    verdicts.limit_value
from verdicts
cross join (select * from {{ ref('rankmart__settings') }}) as settings
where {{ rankmart.is_not_kept_yet('rankmart__history_gate', 'evaluation_id', 'settings.invocation_id') }}
