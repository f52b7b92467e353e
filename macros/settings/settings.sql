{#- What the CLI passes in, or an empty dictionary under a bare dbt command. It comes through
    the environment and only at run time, because any change of --vars forces a full parse. -#}
{% macro cli_request() %}
    {{ return(fromjson(env_var('RANKMART_REQUEST', '{}')) if execute else {}) }}
{% endmacro %}


{#- Every setting's value. A flag beats a var, then rankmart.yml, a preset and the default.
    Asking whether this is the demo makes the calling model depend on our store. -#}
{% macro settings(may_be_demo=true) %}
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
    {% do values.update(presets.demo if may_be_demo and rankmart.is_demo() else {}) %}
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


{#- The vars that are neither a setting nor an input. The CLI reads this list too. -#}
{% macro other_vars() %}
    {{ return(['demo', 'python_models']) }}
{% endmacro %}


{#- A misspelt rule would turn the gate off. Jinja can list only the vars of the command line;
    the CLI checks those of dbt_project.yml as well. -#}
{% macro check_var_names() %}
    {% set definitions = rankmart.setting_definitions() %}
    {% set given = invocation_args_dict.get('vars') if execute else none %}
    {% for name in (given if given is mapping else {}) if name is string and name.startswith('rankmart_') %}
        {% set short = name[9:] %}
        {% set is_plural = short.endswith('s') and definitions.get(short[:-1], {}).get('kind') == 'list' %}
        {% if not is_plural and short not in definitions | list + rankmart.input_kinds() + rankmart.other_vars() %}
            {{ rankmart.refuse('The var ' ~ name ~ ' is not one that rankmart has. Check its spelling in docs/settings.md.', 'settings') }}
        {% endif %}
    {% endfor %}
{% endmacro %}
