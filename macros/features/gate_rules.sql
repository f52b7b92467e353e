{#- The settings that are rules, as dictionaries. A rule is [METRIC=]V, then any of its options.
    `computed` names the metrics and scorers, since a scorer may be called what trec_eval calls a metric. -#}
{% macro gate_rules(settings, primary='', computed=[]) %}
    {% set rules = {} %}
    {% for kind, allowed in {
        'min': ['system', 'by'],
        'max_drop': ['system', 'by'],
        'max_relative_drop': ['system', 'by'],
        'min_kappa': ['judge'],
        'min_win_rate': ['system', 'judge'],
    }.items() %}
        {% for text in settings[kind] %}
            {% set parts = modules.re.split(' *, *(?=(?:system|by|judge) *=)', text | trim) %}
            {% set head = modules.re.findall('^(?:((?:[^=,(]|[(][^)]*[)])+?) *= *)?(-?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE]-?[0-9]+)?)(%?)$', parts[0]) %}
            {% set named_metric, number, percent = head[0] if head else ('', '', '') %}
            {% set options = rankmart.parse_mapping(parts[1:], true) %}
            {% set takes_metric = 'by' in allowed %}
            {% set limit = number | float / (100 if percent else 1) if head else none %}
            {% set metric = (named_metric or primary) | lower if head and takes_metric else none %}
            {% set metric = rankmart.metric_name(metric) if metric and computed and metric not in computed else metric %}
            {% set entry = rankmart.metric_registry().get(modules.re.split('[@:]', metric or '')[0]) %}
            {% set ends_at_one = kind != 'min' and (kind != 'max_drop' or (entry and not entry.get('is_unbounded'))) %}
            {% if not head or (named_metric and not takes_metric) or options | reject('in', allowed) | list or options | length < parts | length - 1 %}
                {% if execute %}
                    {{ rankmart.refuse(rankmart.option(kind, text) ~ ' is not a rule. Write ' ~ ('[METRIC=]' if takes_metric else '')
                        ~ 'NUMBER[,' ~ allowed | join('=NAME][,') ~ '=NAME].', 'settings') }}
                {% endif %}
            {% elif execute and (limit | abs > 1e18 or ('drop' in kind and limit < 0) or (ends_at_one and limit > 1 and not (percent and kind == 'max_drop'))) %}
                {{ rankmart.refuse(rankmart.option(kind, text) ~ ' is out of range. A drop is written as a positive number, two points as 0.02,'
                    ~ ' and a share as 0.05 or 5%.', 'settings') }}
            {% elif execute and percent and kind == 'max_drop' %}
                {{ rankmart.refuse(rankmart.option(kind, text) ~ ' could mean points or a share. Write points as a plain number, or use '
                    ~ rankmart.option('max_relative_drop') ~ '.', 'settings') }}
            {% else %}
                {% set rule = [kind | replace('_', '-') ~ ' ' ~ (metric ~ '=' if metric else '') ~ number ~ percent] + parts[1:] %}
                {% do rules.setdefault(rule | join(','), {
                    'rule': rule | join(','),
                    'rule_order': rules | length + 1,
                    'kind': kind,
                    'metric': metric,
                    'names_metric': named_metric != '',
                    'limit_value': limit,
                    'only_system': options.get('system'),
                    'only_judge': options.get('judge'),
                    'dimension': options.get('by', 'all') | lower,
                }) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(rules.values() | list) }}
{% endmacro %}


{% macro rule_rows(settings, kinds) %}
    {%- set query = 'select primary_metric, metric from ' ~ ref('rankmart__settings') ~ ' as settings cross join ' ~ ref('rankmart__metrics') ~ ' as metrics' %}
    {%- set needs_metric = settings.min or settings.max_drop or settings.max_relative_drop %}
    {%- set found = run_query(query).rows | map('list') | list if needs_metric and rankmart.is_building() else [] %}
    {{ rankmart.literal_rows(
        {
            'rule': 'string', 'rule_order': 'integer', 'kind': 'string', 'metric': 'string', 'names_metric': 'boolean',
            'limit_value': 'double', 'only_system': 'string', 'only_judge': 'string', 'dimension': 'string',
        },
        rankmart.gate_rules(settings, found[0][0] if found else '', found | map('last') | list) | selectattr('kind', 'in', kinds) | list,
    ) }}
{% endmacro %}
