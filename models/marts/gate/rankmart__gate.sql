{{ config(enabled=rankmart.feature_is_on('gate')) }}

{#- The verdicts are drawn before the history is written, and published after it. The gate's test reads the
    history, so the evaluation must be there by then. #}
-- depends_on: {{ ref('rankmart__history_gate') }}
-- depends_on: {{ ref('rankmart__trend') }}
{%- if rankmart.feature_is_on('dashboard') %}
-- depends_on: {{ ref('rankmart__query_facts') }}
{%- endif %}

with verdicts as (
    {{ rankmart.gate_verdicts() }}
)

select verdicts.*, {{ rankmart.evaluation_columns() }}
from verdicts
