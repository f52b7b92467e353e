{#- A value in its setting's type. Vars often arrive as text, from env_var(). -#}
{% macro checked_value(what, definition, value) %}
    {% set kind = definition.kind %}
    {% set text = value | string | trim %}
    {% set found = namespace(value=none, wanted='') %}

    {% if kind == 'list' %}
        {% set found.wanted = 'a list of text' %}
        {% set items = [value] if value is string else value %}
        {% if items is sequence and items is not mapping and not items | reject('string') | list %}
            {% set found.value = [] %}
            {% for item in items %}
                {% set parts = [item] if definition.get('commas') else item.split(',') %}
                {% do found.value.extend(parts | map('trim') | select | list) %}
            {% endfor %}
        {% endif %}
    {% elif kind == 'rules' %}
        {% set found.value = [] %}
        {% for item in (value if value is sequence and value is not string and value is not mapping else [value]) %}
            {% do found.value.extend(item.items() | map('join', '=') | list if item is mapping else [item | string]) %}
        {% endfor %}
    {% elif kind == 'mapping' %}
        {% set found.wanted = 'a mapping, or NAME=VALUE entries' %}
        {% set found.value = rankmart.parse_mapping(value, definition.get('commas')) %}
    {% elif kind == 'boolean' %}
        {% set found.wanted = 'true or false' %}
        {% set found.value = {'true': true, 'false': false, '1': true, '0': false}.get(text | lower) %}
    {% elif kind in ('integer', 'number') %}
        {% set found.wanted = ('a whole number' if kind == 'integer' else 'a number')
            ~ ' from ' ~ definition.min ~ (' to ' ~ definition.max if 'max' in definition else ' up') %}
        {% set pattern = '-?[0-9]+' if kind == 'integer' else '-?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?' %}
        {% if modules.re.fullmatch(pattern, text) %}
            {% set number = text | int if kind == 'integer' else text | float %}
            {% if definition.min <= number <= definition.get('max', number) %}
                {% set found.value = number %}
            {% endif %}
        {% endif %}
    {% else %}
        {% set choices = definition.get('choices') %}
        {% set found.wanted = 'one of ' ~ choices | join(', ') if choices else 'text' %}
        {% if (value is string or value is number) and (not choices or text in choices) %}
            {% set found.value = text %}
        {% endif %}
    {% endif %}

    {#- A bad value must not stop the consumer's whole project from parsing. -#}
    {% if found.value is none and execute %}
        {{ rankmart.refuse(what ~ ' is ' ~ text ~ '. Set it to ' ~ found.wanted ~ '.', 'settings') }}
    {% endif %}
    {{ return(definition.default if found.value is none else found.value) }}
{% endmacro %}


{% macro parse_mapping(value, values_hold_commas) %}
    {% set parsed = {} %}
    {% if value is mapping %}
        {% for key, item in value.items() %}
            {% do parsed.update({key | string: item | join(',') if item is sequence and item is not string else item | string}) %}
        {% endfor %}
        {{ return(parsed) }}
    {% endif %}
    {% for item in (value if value is sequence and value is not string else [value]) | map('string') %}
        {% for entry in ([item] if values_hold_commas else item.split(',')) %}
            {% if '=' not in entry %}
                {{ return(none) }}
            {% endif %}
            {% do parsed.update({entry.split('=', 1)[0] | trim: entry.split('=', 1)[1] | trim}) %}
        {% endfor %}
    {% endfor %}
    {{ return(parsed) }}
{% endmacro %}
