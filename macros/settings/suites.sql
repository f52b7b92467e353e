{#- Each suite of the var rankmart_suites, with its inputs and settings under their plain names. A var
    on the command line beats a suite's entry, which is then left out. -#}
{% macro suites() %}
    {% set defined = var('rankmart_suites', none) %}
    {% if not defined %}
        {{ return({}) }}
    {% elif defined is not mapping or defined.values() | reject('mapping') | reject('none') | list %}
        {% do rankmart.refuse('The var rankmart_suites must map each name to its inputs and settings, as in {site: {runs: ..., max_drop: 0.01}}.', 'settings') if execute %}
        {{ return({}) }}
    {% endif %}

    {% set keys = rankmart.setting_keys() %}
    {% set allowed = keys.values() | reject('eq', 'suite') | list + rankmart.input_kinds() %}
    {% set command_line = invocation_args_dict.get('vars') %}
    {% set overruled = [] %}
    {% for name in (command_line if command_line is mapping else {}) if name is string and name.startswith('rankmart_') %}
        {% do overruled.append(keys.get(name[9:], name[9:])) %}
    {% endfor %}

    {% set suites = {} %}
    {% for suite, entries in defined.items() %}
        {% set own = {} %}
        {% for key, value in (entries or {}).items() %}
            {% set name = keys.get(key, key) %}
            {% if execute and (name not in allowed or name in own) %}
                {{ rankmart.refuse('The suite ' ~ suite ~ ' has ' ~ key ~ ', which ' ~ ('gives ' ~ name ~ ' again. Keep one spelling of it.'
                    if name in own else 'is not an input or a setting of a suite. Write the name as in docs/settings.md, without rankmart_.'), 'settings') }}
            {% endif %}
            {% do own.update({name: value}) if name not in overruled %}
        {% endfor %}
        {% do suites.update({suite | string: own}) %}
    {% endfor %}
    {{ return(suites) }}
{% endmacro %}


{#- The suites that the vars or rankmart.yml define. Runs that are given outside them all make the suite default. -#}
{% macro suite_names() %}
    {% set names = rankmart.suites() | list + rankmart.cli_request().get('file_suites', {}) | list %}
    {% set has_default = 'default' in names or names and var('rankmart_runs', none) and not rankmart.suites().values() | rejectattr('runs', 'defined') | list %}
    {{ return(((['default'] if has_default else []) + names) | unique | list) }}
{% endmacro %}


{#- The suite that this build evaluates. -#}
{% macro suite() %}
    {% set request = rankmart.cli_request() %}
    {% set names = rankmart.suite_names() %}
    {% set name = (
        request.get('flags', {}).get('suite') or rankmart.from_environment('suite') or var('rankmart_suite', none)
        or request.get('file', {}).get('suite') or (names + ['default'])[0]
    ) | string | trim %}
    {% if execute and names and name not in names + ['default'] %}
        {{ rankmart.refuse('There is no suite ' ~ name ~ '. Set ' ~ rankmart.option('suite') ~ ' to one of: ' ~ names | join(', ') ~ '.', 'settings') }}
    {% endif %}
    {{ return(name) }}
{% endmacro %}


{% macro suites_left_out() %}
    {{ return([] if rankmart.cli_request().get('all_suites') else rankmart.suite_names() | reject('eq', rankmart.suite()) | list) }}
{% endmacro %}


{#- The var of this name, or the suite's own value for it. -#}
{% macro suite_var(name) %}
    {% set own = rankmart.suites().get(rankmart.suite(), {}) %}
    {{ return(rankmart.rendered(own[name]) if name in own else var('rankmart_' ~ name, none)) }}
{% endmacro %}


{#- dbt renders a var that is text, and not the texts within one. -#}
{% macro rendered(value) %}
    {{ return(render(value) if value is string and '{{' in value else value) }}
{% endmacro %}
