{#- The kinds of judge that a warehouse calls through a SQL function. Python reads this list too.
      adapters    the dbt adapters that have the function. Without it, any adapter will do
      batch_size  how many pairs one statement asks about
      max_tokens  the default limit on a reply, where the function takes one
      is_metered  whether each reply reports its tokens -#}
{% macro sql_providers() %}
{{ return({
    'sql': {'form': 'sql=SCHEMA.FUNCTION', 'batch_size': 20, 'max_tokens': None, 'is_metered': True},
    'snowflake': {'form': 'snowflake=MODEL', 'adapters': ['snowflake'], 'batch_size': 100, 'max_tokens': 400, 'is_metered': True},
    'databricks': {'form': 'databricks=ENDPOINT', 'adapters': ['databricks', 'spark'], 'batch_size': 100, 'max_tokens': 400, 'is_metered': False},
    'bigquery': {'form': 'bigquery=MODEL', 'adapters': ['bigquery'], 'batch_size': 100, 'max_tokens': 4000, 'is_metered': True},
    'trino': {'form': 'trino=CATALOG', 'adapters': ['trino'], 'batch_size': 20, 'max_tokens': None, 'is_metered': False},
}) }}
{% endmacro %}


{% macro is_sql_judge(spec) %}
    {{ return(modules.re.split('[=,]', spec)[0] | trim in rankmart.sql_providers()) }}
{% endmacro %}


{#- Returns the specs of the judges that the Python model calls. -#}
{% macro python_judges(settings) %}
    {% set specs = [] %}
    {% for spec in settings.judge if not rankmart.is_sql_judge(spec) %}
        {% do specs.append(spec) %}
    {% endfor %}
    {{ return(specs) }}
{% endmacro %}


{#- Returns the SQL judges, each with all its options. There are none while dbt parses, so that a bad spec cannot stop a parse. -#}
{% macro sql_judges() %}
    {% set settings, judges = rankmart.settings(), [] %}
    {% for spec in settings.pairwise_judge if execute and rankmart.is_sql_judge(spec) %}
        {{ rankmart.refuse('The judge ' ~ spec ~ ' is a SQL function, which can grade results but cannot compare two lists. Move it to '
            ~ rankmart.option('judge') ~ '.', 'settings') }}
    {% endfor %}
    {% for spec in settings.judge if execute and rankmart.is_sql_judge(spec) %}
        {% set judge = rankmart.sql_judge(spec, settings) %}
        {% for other in judges %}
            {% if [other.identity, other.template, other.fields] == [judge.identity, judge.template, judge.fields] %}
                {{ rankmart.refuse(other.spec ~ ' and ' ~ spec ~ ' are the same judge, whose vote would count twice. Remove one of them.', 'settings') }}
            {% elif other.name == judge.name %}
                {{ rankmart.refuse(other.spec ~ ' and ' ~ spec ~ ' are both named ' ~ judge.name ~ '. Add name=NAME to one of them.', 'settings') }}
            {% endif %}
        {% endfor %}
        {% do rankmart.check_sql_budget(judge, settings) %}
        {% do judges.append(judge) %}
    {% endfor %}
    {{ return(judges) }}
{% endmacro %}


{#- Reads and checks one spec, such as sql=ai.grade,prompt=passage. -#}
{% macro sql_judge(spec, settings) %}
    {% set first, entries = spec.split(',')[0], spec.split(',')[1:] | map('trim') | select | list %}
    {% set kind, _, model = first.partition('=') | map('trim') %}
    {% set provider, templates = rankmart.sql_providers()[kind], rankmart.judge_prompts().templates %}
    {#- The name of a function or a catalog is written into the SQL as it is, so it must be nothing but a name. #}
    {% set name_part = '(\\w+|"[-\\w ]+"|`[-\\w.]+`)' %}
    {% if not modules.re.fullmatch({'sql': name_part ~ '([.]' ~ name_part ~ '){0,2}', 'trino': name_part}.get(kind, '[-\\w.:/@]+'), model) %}
        {{ rankmart.refuse('The judge ' ~ spec ~ ' must be written as ' ~ provider.form ~ ', with a name and no arguments.', 'settings') }}
    {% endif %}

    {% set judge = {
        'name': model, 'prompt': 'product', 'fields': '', 'version': '', 'max_chars': 4000, 'batch_size': provider.batch_size, 'attempts': 2,
    } %}
    {% do judge.update({'max_tokens': provider.max_tokens} if kind != 'trino' else {}) %}
    {% do judge.update({'connection': none} if kind == 'bigquery' else {}) %}
    {% set given = rankmart.parse_mapping(entries, true) %}
    {% if given is none %}
        {{ rankmart.refuse('In the judge ' ~ spec ~ ', write each option once, as OPTION=VALUE.', 'settings') }}
    {% endif %}
    {% for name, value in given.items() %}
        {% if name == 'guidelines' %}
            {{ rankmart.refuse('The judge ' ~ spec ~ ' names a file of guidelines, and dbt cannot read files. Put the text in '
                ~ rankmart.option('guidelines') ~ '.', 'settings') }}
        {% elif name not in judge %}
            {{ rankmart.refuse('The judge ' ~ spec ~ ' has no option ' ~ name ~ '. Its options are ' ~ judge | join(', ') ~ '.', 'settings') }}
        {% endif %}
        {% set is_number = name in ('max_chars', 'max_tokens', 'batch_size', 'attempts') %}
        {% do judge.update({name: rankmart.checked_value('In the judge ' ~ spec ~ ', ' ~ name, {'kind': 'integer', 'min': 1, 'default': none}, value)
            if is_number else value}) %}
    {% endfor %}

    {% set version = judge.prompt if judge.prompt in templates else judge.prompt ~ '-1' %}
    {% if '{document}' not in templates.get(version, []) %}
        {{ rankmart.refuse('The judge ' ~ spec ~ ' cannot use the prompt ' ~ judge.prompt ~ '. A SQL judge takes product, passage or criteria.'
            ~ ' Add your own words with ' ~ rankmart.option('guidelines') ~ '.', 'settings') }}
    {% endif %}
    {% set rates = settings.price.get(model, '').split(',')[:2] | map('float', -1) | list %}
    {% if model in settings.price and (rates | length < 2 or not 0 <= rates | min <= rates | max < 1e9) %}
        {{ rankmart.refuse('The price of ' ~ model ~ ' must be IN,OUT, in dollars per million tokens, such as 0.15,0.6.', 'settings') }}
    {% endif %}
    {% set fields = judge.fields.split('+') | map('trim') | select | list or settings.doc_column or ['title', 'text'] %}
    {#- The identity and the prompt make the key of a paid answer, so this recipe must never change. #}
    {{ return(dict(
        judge, max_tokens=judge.get('max_tokens'), spec=spec, provider=kind, model=model, identity=[kind, model | lower, judge.version] | join('|'), template=version,
        fields=fields | map('lower') | unique | sort, price=rates if model in settings.price else [none, none]
    )) }}
{% endmacro %}


{#- Refuses a limit on tokens or cost that cannot be enforced for this judge. -#}
{% macro check_sql_budget(judge, settings) %}
    {% set limit = 'max_cost' if settings.max_cost is not none else 'max_tokens' if settings.max_tokens is not none else none %}
    {% if limit and not (rankmart.sql_providers()[judge.provider].is_metered and judge.max_tokens) %}
        {{ rankmart.refuse('The tokens of the judge ' ~ judge.name ~ ' cannot be counted, so ' ~ rankmart.option(limit) ~ ' cannot be kept. Use '
            ~ rankmart.option('max_judgments') ~ ' in its place.'
            ~ (' If your function limits the length of a reply, you can also add max_tokens=N to the judge.' if judge.provider == 'sql' else ''), 'settings') }}
    {% elif limit == 'max_cost' and judge.price[0] is none %}
        {{ rankmart.refuse('The price of ' ~ judge.model ~ ' is unknown, so a limit on cost cannot be kept. Set ' ~ rankmart.option('price', judge.model ~ '=IN,OUT')
            ~ ' in dollars per million tokens, or use ' ~ rankmart.option('max_judgments') ~ '.', 'settings') }}
    {% endif %}
{% endmacro %}


{#- Returns the status that a pair gets when this build may not ask the judge at all, or none if it may. -#}
{% macro why_not_asked(judge) %}
    {% set settings = rankmart.settings() %}
    {% if rankmart.is_dbt_sample() %}
        {{ return('sampled') }}
    {% elif [settings.max_judgments, settings.max_tokens, settings.max_cost] == [none, none, none] %}
        {{ return('no_budget') }}
    {% endif %}
    {{ return('not_named' if judge.spec in rankmart.cli_request().get('unpaid_judges', []) else none) }}
{% endmacro %}
