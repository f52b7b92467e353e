{{ config(enabled=rankmart.feature_is_on('gate')) }}

{#- The verdicts are drawn before the history is written, and published after it. A gate that
    fails stops what follows this table, and its evaluation must be in the history by then. #}
-- depends_on: {{ ref('rankmart__history_gate') }}
-- depends_on: {{ ref('rankmart__trend') }}
{%- if rankmart.feature_is_on('query_history') %}
-- depends_on: {{ ref('rankmart__history_query_metrics') }}
{%- endif %}
{%- if rankmart.feature_is_on('dashboard') %}
-- depends_on: {{ ref('rankmart__query_facts') }}
{%- endif %}
{%- do rankmart.check_same_suite(ref('rankmart__settings')) %}

{{ rankmart.gate_verdicts() }}
