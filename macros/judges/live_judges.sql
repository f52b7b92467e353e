{#- Selects judge_spec, judge_name and judge_kind for each spec. Only Python can tell a judge's
    name, so until it has answered, its spec stands in. -#}
{% macro live_judges(specs, answers) %}
    {%- set rows = [] %}
    {%- for spec in specs %}
        {%- do rows.append({'judge_spec': spec}) %}
    {%- endfor %}
    select
        specs.judge_spec,
        coalesce(max({{ answers }}.judge_name), specs.judge_spec) as judge_name,
        coalesce(max({{ answers }}.judge_kind), 'live') as judge_kind
    from ({{ rankmart.literal_rows({'judge_spec': 'string'}, rows) }}) as specs
    left join {{ answers }} on specs.judge_spec = {{ answers }}.judge_spec
    group by specs.judge_spec
{% endmacro %}


{#- Whether live judges are also asked about gold pairs. -#}
{% macro calibrates(settings) %}
    {{ return(settings.calibrate or settings.calibration_sample is not none or settings.aggregate == 'calibrated') }}
{% endmacro %}


{#- Whether the panel is calibrated wherever its votes allow that. Unlike `calibrates`, this never makes a call. -#}
{% macro learns_from_gold(settings) %}
    {{ return(settings.aggregate in (none, 'calibrated')) }}
{% endmacro %}


{% macro ledger_table(settings) %}
    {{ return(api.Relation.create(target.database or none, settings.ledger_schema or target.schema, 'rankmart_ledger')) }}
{% endmacro %}


{#- The ledger's table, or none while it does not exist. -#}
{% macro ledger_relation(settings) %}
    {% if not execute %}
        {{ return(none) }}
    {% endif %}
    {% set ledger = rankmart.ledger_table(settings) %}
    {#- dbt's list of tables predates this build, in which the judging model may have made it. -#}
    {% set was_just_used = rankmart.is_building() and rankmart.runs_python() and (rankmart.python_judges(settings) or settings.pairwise_judge)
        and 'model.rankmart.int_rankmart__live_answers' in selected_resources %}
    {{ return(ledger if was_just_used or load_relation(ledger) is not none else none) }}
{% endmacro %}
