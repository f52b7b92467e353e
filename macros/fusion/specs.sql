{#- The setting fuse as a list of dictionaries, each with system_name, method, sources, weights, k and depth.
    The method best has no weights and no k, since it searches for them. -#}
{% macro fusions() %}
    {% set found = [] %}
    {% for name, text in rankmart.settings().fuse.items() if execute %}
        {% set parts = modules.re.split(' *, *(?=[a-z_]+ *=)', text) %}
        {% set method = parts[0] | lower | replace('-', '') | replace('_', '') %}
        {% set options = rankmart.parse_mapping(parts[1:], true) or {} %}
        {% set allowed = {'rrf': ['of', 'k', 'weights', 'depth'], 'best': ['of', 'depth']}.get(method, ['of', 'weights', 'depth']) %}
        {% set sources = options.get('of', '').split('+') | map('trim') | select | list %}
        {% set weights = options.get('weights', '+'.join(['1'] * sources | length)).split('+') | map('float', -1) | list %}
        {% set spec = rankmart.option('fuse', name ~ '=' ~ text) %}

        {% if method not in ('rrf', 'minmax', 'zscore', 'best') %}
            {{ rankmart.refuse(spec ~ ' names no method. Write NAME=METHOD,of=RUN+RUN, where METHOD is rrf, minmax, zscore or best.', 'settings') }}
        {% elif options | reject('in', allowed) | list or options | length < parts | length - 1 %}
            {{ rankmart.refuse(spec ~ ' repeats an option, or has one that ' ~ method ~ ' does not take. It takes ' ~ allowed | join(', ') ~ '.', 'settings') }}
        {% elif sources | length < 2 or sources | unique(case_sensitive=true) | list != sources %}
            {{ rankmart.refuse(spec ~ ' needs two or more different runs. Join their names with +, as in of=bm25+dense.', 'settings') }}
        {% elif weights | length != sources | length or weights | select('gt', 0) | select('lt', 1e9) | list != weights %}
            {{ rankmart.refuse(spec ~ ' needs one weight above 0 for each run. Join them with +, as in weights=0.3+0.7.', 'settings') }}
        {% endif %}

        {% set depths = [rankmart.settings().depth] %}
        {% do depths.append(rankmart.checked_value('The depth of ' ~ name, {'kind': 'integer', 'min': 1, 'max': 1000000}, options.depth)) if 'depth' in options %}
        {% do found.append({
            'system_name': name,
            'method': method,
            'sources': sources,
            'weights': weights,
            'k': rankmart.checked_value('The k of ' ~ name, {'kind': 'integer', 'min': 0, 'max': 10000}, options.get('k', 60)) if method == 'rrf' else none,
            'depth': depths | select | sort | first | default(none),
        }) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{#- The numbers 1, 2 and so on, up to the most runs that any fusion has. Each run has columns that end in its number. -#}
{% macro fusion_source_numbers() %}
    {{ return(range(1, ([2] + rankmart.fusions() | map(attribute='sources') | map('length') | list) | max + 1) | list) }}
{% endmacro %}


{#- Selects system_name, source_name, source_number, n_sources, depth and fusion_order for each run of each fusion. -#}
{% macro fusion_sources() %}
    {%- set rows = [] %}
    {%- for fusion in rankmart.fusions() %}
        {%- set order = loop.index %}
        {%- for source in fusion.sources %}
            {%- do rows.append(dict(fusion, source_name=source, source_number=loop.index, n_sources=loop.length, fusion_order=order)) %}
        {%- endfor %}
    {%- endfor %}
    {{ rankmart.literal_rows({
        'system_name': 'string', 'source_name': 'string', 'source_number': 'integer', 'n_sources': 'integer', 'depth': 'integer',
        'fusion_order': 'integer',
    }, rows) }}
{% endmacro %}


{#- Every variant of every fusion, numbered from 1. A fusion with a fixed method has one. A search has four methods at
    each set of weights, and starts with plain reciprocal rank fusion, which therefore wins a tie. -#}
{% macro fusion_variants() %}
    {% set variants = [] %}
    {% for fusion in rankmart.fusions() %}
        {% set is_search = fusion.method == 'best' %}
        {% for weights in (rankmart.weights_to_try(fusion.sources | length) if is_search else [fusion.weights]) %}
            {% set shares = {} %}
            {% for weight in weights %}
                {% do shares.update({'weight_' ~ loop.index: weight / weights | sum}) %}
            {% endfor %}
            {% for method, k in ([('rrf', 60), ('rrf', 10), ('minmax', none), ('zscore', none)] if is_search else [(fusion.method, fusion.k)]) %}
                {% do variants.append(dict(
                    fusion, variant_number=variants | length + 1, method=method, k=k, is_search=is_search,
                    weights=shares.values() | map('round', 4) | join('+'), **shares
                )) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {{ return(variants) }}
{% endmacro %}


{#- The weights of a search, from equal to very unequal. One run gets a share, and the others divide the rest equally. -#}
{% macro weights_to_try(n_runs) %}
    {% set tried = [[1] * n_runs] %}
    {% for share in ([0.55, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95] if n_runs == 2 else [0.5, 0.1, 0.7, 0.9]) %}
        {% set rest = [(1 - share) / (n_runs - 1)] %}
        {% for place in range(n_runs) %}
            {% do tried.append(rest * place + [share] + rest * (n_runs - 1 - place)) %}
        {% endfor %}
    {% endfor %}
    {{ return(tried) }}
{% endmacro %}


{#- Refuses a fusion whose runs do not exist, or whose name is taken. `lists` is a query of the lists that the user gave. -#}
{% macro check_fusions(lists) %}
    {% set fusions = rankmart.fusions() %}
    {% set systems = run_query(
        'select system_name, count(case_digest) as n_cases from (' ~ lists ~ ') as lists group by system_name union all select input_name, 0 from '
        ~ ref('stg_rankmart__inputs') ~ " where input_kind = 'runs' and load_id is not null"
    ).rows if fusions and rankmart.is_building() else [] %}
    {% set names = systems | map('first') | unique(case_sensitive=true) | sort %}
    {% for fusion in fusions if names %}
        {% if fusion.system_name in names %}
            {{ rankmart.refuse('The fusion ' ~ fusion.system_name ~ ' has the name of a run. Give it another name in ' ~ rankmart.option('fuse') ~ '.', 'settings') }}
        {% elif fusion.method == 'best' and rankmart.settings().pairwise_judge %}
            {{ rankmart.refuse('A pairwise judge cannot compare ' ~ fusion.system_name ~ ' while its method is still being searched for. Search without '
                ~ rankmart.option('pairwise_judge') ~ ' first, and then give the winning method and weights.', 'settings') }}
        {% endif %}
        {% for source in fusion.sources if source not in names %}
            {{ rankmart.refuse('The fusion ' ~ fusion.system_name ~ ' names the run ' ~ source ~ ', which does not exist. The runs are: ' ~ names | join(', ')
                ~ '. Correct the name in ' ~ rankmart.option('fuse') ~ '. If a run has + in its name, rename that run.', 'settings') }}
        {% endfor %}
        {% for source, n_cases in systems if n_cases and source in fusion.sources %}
            {{ rankmart.refuse('The fusion ' ~ fusion.system_name ~ ' names ' ~ source ~ ', which is a Python eval. Only runs can be fused.', 'settings') }}
        {% endfor %}
    {% endfor %}
{% endmacro %}
