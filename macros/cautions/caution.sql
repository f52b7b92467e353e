{#- One select of rankmart__cautions. In `message`, {expression} is SQL over `rows`. -#}
{% macro caution(code, severity, message, rows, system_name='null') %}
    select
        {{ rankmart.as_text(rankmart.literal(code)) }} as code,
        {{ rankmart.as_text(rankmart.literal(severity)) }} as severity,
        {{ rankmart.as_text(system_name) }} as system_name,
        {{ rankmart.sentence(message) }} as message
    from {{ rows }}
{% endmacro %}


{#- Text with {expression} parts as SQL. {expression:%} is a percentage, {expression:f} has four decimals. -#}
{% macro sentence(message) %}
    {% set parts = [] %}
    {% for part in modules.re.split('[{]([^{}]+)[}]', message) %}
        {% if loop.index is odd %}
            {% do parts.append(rankmart.literal(part)) if part %}
        {% elif part.endswith(':%') %}
            {% do parts.append(rankmart.percent_text(part[:-2])) %}
        {% elif part.endswith(':f') %}
            {% do parts.append(rankmart.as_text('cast(round(cast(' ~ part[:-2] ~ ' as ' ~ rankmart.type_name('exact') ~ '), 4) as ' ~ rankmart.type_name('four_places') ~ ')')) %}
        {% else %}
            {% do parts.append(rankmart.as_text(part)) %}
        {% endif %}
    {% endfor %}
    {{ return(rankmart.as_text(parts | join(' || '))) }}
{% endmacro %}
