{#- Fails on each verdict but a pass, and logs why, since dbt shows only their number. -#}
{% test rankmart_gate_passes(model) %}
{%- set waivers = [rankmart.suite_var('warn_only'), var('rankmart_accept', none)] | map('string') | map('lower') %}
{{ config(severity='warn' if waivers | select('in', rankmart.true_words()) | list else 'error') }}
{%- set blocking = 'select verdict, rule, system_name, segment, reason from ' ~ model ~ " where verdict <> 'pass'" %}
{%- if execute and flags.WHICH in ('build', 'test', 'retry') %}
    {%- for row in run_query(blocking ~ ' order by verdict, rule, system_name, segment limit 20').rows %}
        {%- do log('rankmart gate: ' ~ row[0] ~ ': ' ~ row[1] ~ ' for ' ~ row[2] ~ ('' if row[3] == 'all' else ' in ' ~ row[3]) ~ '. ' ~ row[4], info=true) %}
    {%- endfor %}
    {%- if not flags.EMPTY and not rankmart.gate_rules(rankmart.settings()) %}
        {%- do log('rankmart gate: no rules are set, so nothing can fail. They are top-level vars, such as rankmart_max_drop.', info=true) %}
    {%- endif %}
{%- endif %}
{{ blocking }}
{% endtest %}
