{#- Turns the catalogue's sentences into SQL. -#}

{#- An expression for one sentence, filled in from the columns that it names. -#}
{% macro sentence(key) %}
    {% set parts = [] %}
    {% for name, format, setting, value, words in modules.re.findall(
        '[{](\\w+):?(\\w*)[}]|\\[(\\w+) ?([^\\]]*)\\]|([^{\\[]+)', rankmart.catalogue()[key][1]
    ) %}
        {% do parts.append(rankmart.formatted(name, format) if name else rankmart.literal(words or rankmart.option(setting, value or none))) %}
    {% endfor %}
    {{ return(parts | join(' || ')) }}
{% endmacro %}


{% macro formatted(column, format) %}
    {{ return({'decimal': rankmart.decimal_text, 'percent': rankmart.percent_text}.get(format, rankmart.as_text)(column)) }}
{% endmacro %}


{#- The columns of one row of rankmart__cautions. It concerns a system if its sentence names one. -#}
{% macro caution(key, system_name=none) %}
    {% set severity, text = rankmart.catalogue()[key] %}
    {% set figures = [] %}
    {% for name, format in modules.re.findall('[{](\\w+):?(\\w*)[}]', text) | unique if format or name.startswith('n_') %}
        {% do figures.append("'\"" ~ name ~ "\": ' || " ~ rankmart.formatted(name, format and 'decimal')) %}
    {% endfor %}
    {{ return([
        rankmart.as_text(rankmart.literal(key.split('/')[0])) ~ ' as code',
        rankmart.as_text(rankmart.literal(severity)) ~ ' as severity',
        rankmart.as_text(system_name or ('system_name' if '{system_name}' in text else 'null')) ~ ' as system_name',
        rankmart.as_text(rankmart.sentence(key)) ~ ' as message',
        rankmart.as_text("'{' || " ~ (figures | join(" || ', ' || ") or "''") ~ " || '}'") ~ ' as figures',
    ] | join(', ')) }}
{% endmacro %}


{#- Selects the verdicts of one kind of rule, from a CTE that has a `finding` and the columns of its sentences. -#}
{% macro rule_verdicts(kind, findings) %}
    {%- set keys = [] %}
    {%- for key in rankmart.catalogue() if key.startswith(kind ~ ':') %}
        {%- do keys.append((key, key.split(':')[1])) %}
    {%- endfor %}
    {%- set obstacles = rankmart.audit_obstacles() if kind == 'metric' else [] %}
    select
        rule_order, rule, system_name, judge_name, dimension, segment, metric, value, limit_value,
        case finding
            {%- for key, finding in keys if rankmart.catalogue()[key][0] != 'inconclusive' %}
            when '{{ finding }}' then '{{ rankmart.catalogue()[key][0] }}'
            {%- endfor %}
            else 'inconclusive'
        end as verdict,
        case finding
            {%- for key, finding in keys + zip(obstacles, obstacles) | list %}
            when '{{ finding }}' then {{ rankmart.sentence(key) }}
            {%- endfor %}
        end as reason,
        {{ rankmart.replace_matches('finding', '/.*', '') }} as finding
    from {{ findings }}
{% endmacro %}


{#- The reasons for which an audit that has grades may be unable to correct a figure. -#}
{% macro audit_obstacles() %}
    {{ return(['audit_leaked', 'audit_outdated', 'audit_round_missing', 'audit_unfinished', 'audit_too_small', 'audit_of_pairs']) }}
{% endmacro %}


{% macro obstacle_sentence(obstacle) %}
    case {{ obstacle }} {% for code in rankmart.audit_obstacles() %} when '{{ code }}' then {{ rankmart.sentence(code) }} {% endfor %} end
{% endmacro %}
