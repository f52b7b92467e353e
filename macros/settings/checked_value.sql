{#- A value in its setting's type, whether it is a flag, a var or a line of rankmart.yml. It often
    arrives as text. `what` names it in the refusal. -#}
{% macro checked_value(what, definition, value) %}
    {% set kind = definition.kind %}
    {% set text = value | string | trim %}
    {% set items = value if value is sequence and value is not string and value is not mapping else [value] %}
    {% set found = namespace(value=none, wanted='') %}

    {% if kind == 'list' %}
        {% set found.wanted = 'a list of text' %}
        {% if not items | reject('string') | reject('number') | list %}
            {% set found.value = [] %}
            {% for item in items | map('string') %}
                {% do found.value.extend(([item] if definition.get('commas') else modules.re.split(',(?![^(]*[)])', item)) | map('trim') | select) %}
            {% endfor %}
        {% endif %}
    {% elif kind == 'rules' %}
        {% set found.value = [] %}
        {% for item in items %}
            {% do found.value.extend(item.items() | map('join', '=') if item is mapping else [item | string | trim]) %}
        {% endfor %}
    {% elif kind == 'mapping' %}
        {% set found.wanted = 'a mapping, or NAME=VALUE entries that give each name once' %}
        {% set found.value = rankmart.parse_mapping(value if value is mapping else items, definition.get('commas')) %}
    {% elif kind == 'gain' %}
        {% set found.wanted = 'exponential, linear, or GRADE=GAIN entries such as 1=0.01,2=0.1,3=1, in which a higher grade is never worth less, and 0 nothing' %}
        {% set found.value = text if text in definition.choices else rankmart.checked_gain_table(value if value is mapping else items) %}
    {% elif kind == 'boolean' %}
        {% set found.wanted = 'true or false' %}
        {% if text | lower in rankmart.true_words() %}
            {% set found.value = true %}
        {% elif text | lower in ('false', 'f', 'no', 'n', 'off', '0', '0.0') %}
            {% set found.value = false %}
        {% endif %}
    {% elif kind == 'date' %}
        {% set found.wanted = 'a date such as 2026-01-31' %}
        {% if modules.re.fullmatch('[12][0-9]{3}-(0[1-9]|1[0-2])-[0-9]{2}([T ][0-9:.+Z-]+)?', text) %}
            {#- A day that the month lacks comes out in another month. #}
            {% set found.value = text[:10] if rankmart.days_before(text[:8] ~ '01', 1 - text[8:10] | int) == text[:10] else none %}
        {% endif %}
    {% elif kind in ('integer', 'number') %}
        {% set found.wanted = ('a whole number' if kind == 'integer' else 'a number')
            ~ ' from ' ~ definition.min ~ (' to ' ~ definition.max if 'max' in definition else ' up') %}
        {% set digits = '[0-9]+(_[0-9]+)*' %}
        {% set pattern = digits ~ '([.]0+)?' if kind == 'integer' else '(' ~ digits ~ '[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?' %}
        {% if modules.re.fullmatch('[-+]?' ~ pattern, text) %}
            {% set number = text.split('.')[0] | int if kind == 'integer' else text | float %}
            {% if definition.min <= number <= definition.get('max', 1e308) %}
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
        {{ rankmart.refuse(what ~ ' is ' ~ (items | join(', ') if items else text) ~ '. Set it to ' ~ found.wanted ~ '.', 'settings') }}
    {% endif %}
    {{ return(definition.default if found.value is none else found.value) }}
{% endmacro %}


{% macro true_words() %}
    {{ return(['true', 't', 'yes', 'y', 'on', '1', '1.0']) }}
{% endmacro %}


{#- A mapping or a list of NAME=VALUE as a dictionary of text, or none if an entry is not of that form. -#}
{% macro parse_mapping(value, values_hold_commas) %}
    {% set parsed = {} %}
    {% if value is mapping %}
        {% for key, item in value.items() %}
            {% if item is none %}
                {{ return(none) }}
            {% endif %}
            {% set item = item.items() | map('join', '=') | list if item is mapping else item %}
            {% do parsed.update({key | string: item | join(',') if item is sequence and item is not string else item | string}) %}
        {% endfor %}
        {{ return(parsed) }}
    {% endif %}
    {% for item in value | map('string') %}
        {% for entry in ([item] if values_hold_commas else item.split(',')) if entry | trim %}
            {% set name, _, text = entry.partition('=') | map('trim') %}
            {% if not name or not text or parsed.setdefault(name, text) != text %}
                {{ return(none) }}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(parsed) }}
{% endmacro %}
