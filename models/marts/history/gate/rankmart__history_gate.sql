{{ config(enabled=rankmart.feature_is_on('gate'), tags=['rankmart_rules']) }}
-- depends_on: {{ ref('rankmart__history_inputs') }}

with verdicts as (
    {{ rankmart.gate_verdicts() }}
)

select
    settings.suite,
    settings.as_of_date,
    settings.invocation_id as evaluation_id,
    settings.evaluated_at,
    verdicts.rule,
    verdicts.system_name,
    verdicts.judge_name,
    verdicts.metric,
    verdicts.dimension,
    verdicts.segment,
    verdicts.verdict,
    verdicts.reason,
    verdicts.value,
    verdicts.limit_value,
    cast('{{ rankmart.started_at() }}' as timestamp) as decided_at,
    verdicts.finding,
    {{ rankmart.literal(rankmart.settings().accept) }} as is_accepted
from verdicts
cross join (select * from {{ ref('rankmart__settings') }}) as settings
