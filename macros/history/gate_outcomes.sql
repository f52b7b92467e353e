{#- Selects evaluation_id and outcome (accepted, passed or blocked) for each evaluation that had rules.
    `verdicts` is a query of rankmart__history_gate, or none where there is no gate. The latest decision counts,
    but an acceptance stands. A rule on drops does not apply to a system that is evaluated alone. -#}
{% macro gate_outcomes(verdicts) %}
    {%- if not verdicts %}
    {{ rankmart.literal_rows({'evaluation_id': 'string', 'outcome': 'string'}) }}
    {%- else %}
    select
        evaluation_id,
        case
            when {{ rankmart.count_where('is_accepted') }} > 0 then 'accepted'
            when {{ rankmart.count_where("decided_at = last_decided_at and verdict <> 'pass'") }} > 0 then 'blocked'
            else 'passed'
        end as outcome
    from (
        select verdicts.*, max(decided_at) over (partition by evaluation_id) as last_decided_at
        from ({{ verdicts }}) as verdicts
        where finding <> 'nothing_to_compare'
    ) as decisions
    group by evaluation_id
    {%- endif %}
{% endmacro %}


{#- A var or a file that always accepts would turn the gate off for good. -#}
{% macro check_acceptance(settings) %}
    {% set command_line = invocation_args_dict.get('vars') %}
    {% if execute and settings.accept and 'accept' not in rankmart.cli_request().get('flags', {})
        and 'rankmart_accept' not in (command_line if command_line is mapping else {}) %}
        {{ rankmart.refuse('The setting accept is for one evaluation. Remove it from the file that sets it, and give it on the command line.', 'settings') }}
    {% endif %}
{% endmacro %}
