{#- Describes one variant of a fusion for people, and as the settings of search engines. `depth` is the length of the
    longest list that was fused. An engine's entry is none if it has no such method. -#}
{% macro fusion_recipe(variant, depth) %}
    {% set weights = variant.weights.split('+') | map('float') | list %}
    {% set is_even = weights | min == weights | max %}
    {% set shares, retrievers = [], [] %}
    {% for source, weight in zip(variant.sources, weights) %}
        {% set retriever = '<the retriever for ' ~ source ~ '>' %}
        {% do shares.append(weight ~ ' for ' ~ source) %}
        {% do retrievers.append(
            {'retriever': retriever, 'weight': weight, 'normalizer': 'minmax'} if variant.method != 'rrf'
            else retriever if is_even else {'retriever': retriever, 'weight': weight}
        ) %}
    {% endfor %}

    {% set parameters = {} if is_even else {'parameters': {'weights': weights}} %}
    {% set processor = {'score-ranker-processor': {'combination': dict({'technique': 'rrf', 'rank_constant': variant.k}, **parameters)}}
        if variant.method == 'rrf' else {'normalization-processor': {
            'normalization': {'technique': 'min_max'}, 'combination': dict({'technique': 'arithmetic_mean'}, **parameters),
        }} %}
    {% set retriever = {'rrf': {'retrievers': retrievers, 'rank_constant': variant.k, 'rank_window_size': depth}}
        if variant.method == 'rrf' else {'linear': {'retrievers': retrievers, 'rank_window_size': depth}} %}
    {#- Both engines need a k of 1 or more. OpenSearch's z_score counts every score below the mean as 0.001, so it ranks differently. #}
    {% set is_in_engines = variant.method != 'zscore' and variant.k != 0 %}

    {{ return({
        'recipe': 'Take the top ' ~ depth ~ ' results of ' ~ variant.sources | join(' and ') ~ ', and ' ~ {
            'rrf': 'combine them by reciprocal rank fusion with k = ' ~ variant.k,
            'minmax': "scale each list's scores to run from 0 to 1. Add them up",
            'zscore': "turn each list's scores into z-scores. Add them up",
        }[variant.method] ~ (', with equal weights.' if is_even else ', with the weights ' ~ shares | join(' and ') ~ '.'),
        'spec': variant.method ~ ',of=' ~ variant.sources | join('+') ~ (',k=' ~ variant.k if variant.method == 'rrf' else '')
            ~ ('' if is_even else ',weights=' ~ variant.weights) ~ (',depth=' ~ variant.depth if variant.depth else ''),
        'opensearch': tojson({'phase_results_processors': [processor]}) if is_in_engines else none,
        'elasticsearch': tojson({'retriever': retriever}) if is_in_engines else none,
    }) }}
{% endmacro %}


{#- Selects the recipe of each fusion. `chosen` is a query of variant_number and depth, with a row for each. -#}
{% macro fusion_recipes(chosen) %}
    {%- set variants, rows = rankmart.fusion_variants(), [] %}
    {%- for number, depth in (run_query(chosen).rows if variants and rankmart.is_building() else []) %}
        {%- set variant = variants[number | int - 1] %}
        {%- do rows.append(dict(variant, sources=variant.sources | join('+'), **rankmart.fusion_recipe(variant, depth | int))) %}
    {%- endfor %}
    {{ rankmart.literal_rows({
        'system_name': 'string', 'sources': 'string', 'is_search': 'boolean', 'method': 'string', 'k': 'integer', 'weights': 'string',
        'recipe': 'string', 'spec': 'string', 'opensearch': 'string', 'elasticsearch': 'string',
    }, rows) }}
{% endmacro %}


{#- Writes the winner of each search to dbt's log, where the CLI is not there to print it. -#}
{% macro log_fusions(fusions) %}
    {%- if rankmart.is_building() and not rankmart.cli_request() %}
        {%- for name, recipe in run_query('select system_name, recipe from ' ~ fusions ~ ' where is_search order by system_name').rows %}
            {%- do log('rankmart: the best recipe for ' ~ name ~ ' is this. ' ~ recipe ~ ' The table rankmart__fusions says whether it helps.', info=true) %}
        {%- endfor %}
    {%- endif %}
    {{- return('') }}
{% endmacro %}
