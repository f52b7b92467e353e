{#- The id of the evaluation that is compared with a reference, if it is in the history already, as
    for `rankmart gate` and `compare`. Else it is the one being built. -#}
{% macro compared_evaluation() %}
    {{ return(rankmart.cli_request().get('compared_evaluation')) }}
{% endmacro %}


{#- Selects fingerprint and `columns` for the content of both sides. What is in the history comes
    from its `table`. `current` selects the same for this build, with a system_name for runs. -#}
{% macro compared_contents(table, input_kind, columns, current) %}
    {%- set compared_inputs = '(select * from ' ~ ref('int_rankmart__compared_inputs') ~ " where input_kind = '" ~ input_kind ~ "') as compared_inputs" %}
    select fingerprint, {{ columns | join(', ') }}
    from ({{ rankmart.reference_rows(table) }}) as kept
    where {{ rankmart.has_fingerprint_of('select fingerprint from ' ~ compared_inputs ~ ' where is_kept') }}
    {%- if not rankmart.compared_evaluation() %}

    union all

    select compared_inputs.fingerprint, built.{{ columns | join(', built.') }}
    from ({{ current }}) as built
    cross join {{ compared_inputs }}
    where not compared_inputs.is_kept {{ 'and built.system_name = compared_inputs.input_name' if input_kind == 'runs' }}
    {%- endif %}
{% endmacro %}


{#- Selects fingerprint, query_id, metric, value and higher_is_better for the scorers of both sides. -#}
{% macro compared_scores() %}
    {%- set columns = {'query_id': 'string', 'metric': 'string', 'value': 'double', 'higher_is_better': 'boolean'} %}
    {%- if rankmart.feature_is_on('evals') %}
    {{ rankmart.compared_contents('rankmart__history_scores', 'runs', columns, 'select * from ' ~ ref('int_rankmart__case_scores')) }}
    {%- else %}
    {{ rankmart.literal_rows(dict({'fingerprint': 'string'}, **columns)) }}
    {%- endif %}
{% endmacro %}
