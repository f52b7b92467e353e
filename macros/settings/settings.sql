{#- What the CLI passes in, or an empty dictionary under a bare dbt command. It comes through
    the environment and only at run time, because any change of --vars forces a full parse. -#}
{% macro cli_request() %}
    {{ return(fromjson(env_var('RANKMART_REQUEST', '{}')) if execute else {}) }}
{% endmacro %}


{#- Every setting's value. A flag beats a var, then rankmart.yml, a preset and the default. -#}
{% macro settings() %}
    {% set request = rankmart.cli_request() %}
    {% set definitions = rankmart.setting_definitions() %}
    {% set presets = rankmart.setting_presets() %}

    {% set chosen = dict(request.get('file', {})) %}
    {% for name, definition in definitions.items() %}
        {% set value = var('rankmart_' ~ name, none) %}
        {% if value is none and definition.kind == 'list' %}
            {% set value = var('rankmart_' ~ name ~ 's', none) %}
        {% endif %}
        {% if value is not none and value != '' %}
            {% do chosen.update({name: rankmart.checked_value('The var rankmart_' ~ name, definition, value)}) %}
        {% endif %}
    {% endfor %}
    {% do chosen.update(request.get('flags', {})) %}

    {% set values = {} %}
    {% for name, definition in definitions.items() %}
        {% do values.update({name: definition.default}) %}
    {% endfor %}
    {% do values.update(presets.demo if rankmart.is_demo() else {}) %}
    {% do values.update(presets.get(chosen.get('preset'), {})) %}
    {% do values.update(chosen) %}
    {{ return(values) }}
{% endmacro %}


{#- A setting as this user would write it, for messages. -#}
{% macro option(name, value=none) %}
    {% if rankmart.cli_request() %}
        {{ return('--' ~ name | replace('_', '-') ~ ('' if value is none else ' ' ~ value)) }}
    {% endif %}
    {{ return('the var rankmart_' ~ name ~ ('' if value is none else ': ' ~ value)) }}
{% endmacro %}


{% macro started_at() %}
    {{ return(run_started_at.strftime('%Y-%m-%d %H:%M:%S.%f')) }}
{% endmacro %}
