{#- What the CLI passes in, or an empty dictionary under a bare dbt command. It comes through
    the environment and only at run time, because any change of --vars forces a full parse. -#}
{% macro cli_request() %}
    {{ return(fromjson(env_var('RANKMART_REQUEST', '{}')) if execute else {}) }}
{% endmacro %}


{#- The environment variables RANKMART_SUITE and RANKMART_AS_OF. They too are read only at run time. -#}
{% macro from_environment(name) %}
    {{ return(env_var('RANKMART_' ~ name | upper, '') if execute else '') }}
{% endmacro %}


{#- The settings that the user has set. A flag overrides a var, and a var overrides rankmart.yml. In vars and in the file, the
    suite's own value comes first. Last come the settings that a build on files keeps from the evaluation before. -#}
{% macro given_settings() %}
    {% set request = rankmart.cli_request() %}
    {% set suite = rankmart.suite() %}
    {% set own = rankmart.suites().get(suite, {}) %}
    {% set given = dict(request.get('kept', {}), **request.get('file', {})) %}
    {% do given.update(request.get('file_suites', {}).get(suite, {})) %}
    {% for name, definition in rankmart.setting_definitions().items() %}
        {% set value = rankmart.rendered(own[name]) if name in own else var('rankmart_' ~ name, none) %}
        {% if value is none and definition.kind == 'list' and name not in own %}
            {% set value = var('rankmart_' ~ name ~ 's', none) %}
        {% endif %}
        {% if value is not none and value != '' %}
            {% set what = name ~ ' of the suite ' ~ suite if name in own else 'The var rankmart_' ~ name %}
            {% do given.update({name: rankmart.checked_value(what, definition, value)}) %}
        {% endif %}
    {% endfor %}
    {% for name in ['suite', 'as_of'] if rankmart.from_environment(name) %}
        {% do given.update({name: rankmart.checked_value('RANKMART_' ~ name | upper, rankmart.setting_definitions()[name], rankmart.from_environment(name))}) %}
    {% endfor %}
    {% do given.update(request.get('flags', {})) %}
    {% set guidelines = given.get('guidelines') or '' %}
    {% if guidelines.split() | length == 1 and guidelines.endswith(('.md', '.txt')) %}
        {{ rankmart.refuse(rankmart.option('guidelines') ~ ' takes the text of the guidelines, but ' ~ guidelines
            ~ ' is the name of a file. Give its text, or add guidelines=' ~ guidelines ~ ' to the judge.', 'settings') }}
    {% endif %}
    {{ return(given) }}
{% endmacro %}


{#- Every setting's value: as given, else a preset's, else the default.
    Asking whether this is the demo needs a database. -#}
{% macro settings(may_be_demo=true) %}
    {% set given = rankmart.given_settings() %}
    {% set presets = rankmart.setting_presets() %}
    {% set values = {} %}
    {% for name, definition in rankmart.setting_definitions().items() %}
        {% do values.update({name: definition.default}) %}
    {% endfor %}
    {% do values.update(presets.demo if may_be_demo and rankmart.is_demo() else {}) %}
    {% do values.update(presets.get(given.get('preset'), {})) %}
    {#- `gate` and `compare` pass on the stored settings of an evaluation, in which none means not set. #}
    {% for name, value in given.items() if value is not none %}
        {% do values.update({name: value}) %}
    {% endfor %}
    {% do values.update({'suite': rankmart.suite()}) %}
    {{ return(values) }}
{% endmacro %}


{#- A setting as this user would write it, for messages. -#}
{% macro option(name, value=none) %}
    {% if rankmart.cli_request() %}
        {{ return('--' ~ name | replace('_', '-') ~ ('' if value is none else ' ' ~ value)) }}
    {% endif %}
    {% if name == 'accept' %}
        {{ return('--vars "rankmart_accept: true"') }}
    {% endif %}
    {{ return('the var rankmart_' ~ name ~ ('' if value is none else ': ' ~ value)) }}
{% endmacro %}


{% macro how_to_fill_gaps() %}
    {{ return(
        ('Let the judges label the rest, or add labels' if rankmart.settings().judge
        else 'Fill the gaps with ' ~ rankmart.option('judge') ~ ' or ' ~ rankmart.option('judgments'))
        ~ '. Judges label the top ' ~ rankmart.pool_depth(rankmart.settings()) ~ ', unless you raise ' ~ rankmart.option('pool_depth')
    ) }}
{% endmacro %}


{% macro started_at() %}
    {{ return(run_started_at.strftime('%Y-%m-%d %H:%M:%S.%f')) }}
{% endmacro %}


{#- Every key that names a setting, with the setting that it names. A list's name may be plural. -#}
{% macro setting_keys() %}
    {% set keys = {} %}
    {% for name, definition in rankmart.setting_definitions().items() %}
        {% do keys.update({name: name, name ~ 's': name} if definition.kind == 'list' else {name: name}) %}
    {% endfor %}
    {{ return(keys) }}
{% endmacro %}


{#- The vars that are neither a setting nor an input. -#}
{% macro other_vars() %}
    {{ return(['demo', 'features', 'python_models', 'suites']) }}
{% endmacro %}


{#- Every var, without its prefix. -#}
{% macro var_names() %}
    {{ return(rankmart.setting_keys() | list + rankmart.input_kinds() + rankmart.other_vars()) }}
{% endmacro %}


{#- A misspelt rule would turn the gate off. Jinja can list only the vars of the command line;
    the CLI checks those of dbt_project.yml as well. -#}
{% macro check_var_names() %}
    {% set given = invocation_args_dict.get('vars') if execute else none %}
    {% for name in (given if given is mapping else {}) if name is string and name.startswith('rankmart_') and name[9:] not in rankmart.var_names() %}
        {{ rankmart.refuse('The var ' ~ name ~ ' is not one that rankmart has. Check its spelling in docs/settings.md.', 'settings') }}
    {% endfor %}
{% endmacro %}


{#- The operation by which the CLI learns a project's vars, as dbt renders them. -#}
{% macro log_vars() %}
    {% set found = {} %}
    {% for name in rankmart.var_names() %}
        {% do found.update({'rankmart_' ~ name: var('rankmart_' ~ name, none)}) %}
    {% endfor %}
    {% set suites = {} %}
    {% for suite, entries in rankmart.suites().items() %}
        {% do suites.update({suite: {}}) %}
        {% for name, value in entries.items() %}
            {% do suites[suite].update({name: rankmart.rendered(value)}) %}
        {% endfor %}
    {% endfor %}
    {% do found.update({'rankmart_suites': suites or none}) %}
    {% do log('[rankmart vars] ' ~ toyaml(found)) %}
{% endmacro %}
