{#- Refuses inputs and settings that do not make an evaluation together. Everything that scores
    or spends comes after this check. Returns the number of judges on the panel. -#}
{% macro check_evaluation(settings, metrics, systems, gold) %}
    {% set recorded_votes = ref('stg_rankmart__recorded_votes') if rankmart.feature_is_on('judges') else none %}
    {% set scorers = rankmart.ordered_scorers() %}
    {% do rankmart.check_judge_specs(settings.judge + settings.pairwise_judge) %}
    {% do rankmart.sql_judges() %}
    {% do rankmart.check_acceptance(settings) %}
    {% set rules = rankmart.gate_rules(settings) %}
    {% set has_log = rankmart.has_search_log() %}
    {#- The checks of the scale read these, and dbt must see that when it parses. #}
    {% do [rankmart.input_relation('qrels'), rankmart.input_relation('audit')] if not execute %}
    {% if not rankmart.is_building() %}
        {{ return(settings.judge | length) }}
    {% elif settings.require_rules and not rules %}
        {{ rankmart.refuse('No rule is set, but ' ~ rankmart.option('require_rules') ~ ' requires one. Add a rule, such as '
            ~ rankmart.option('max_drop', 0.01) ~ ', or check its spelling and that it is directly under vars.', 'settings') }}
    {% endif %}

    {% set names = run_query('select system_name from ' ~ systems ~ ' order by system_order').rows | map('first') | list %}
    {% set top_grade, n_scorers, n_ranking, n_recorded = run_query(
        'select (select max(grade) from ' ~ gold ~ ') as top_grade, (select count(*) from (' ~ scorers ~ ') as scorers) as n_scorers,'
        ~ ' (select count(*) from ' ~ systems ~ ' where is_ranking) as n_ranking,'
        ~ (' (select count(distinct judge_name) from ' ~ recorded_votes ~ ')' if recorded_votes else ' 0') ~ ' as n_recorded'
    ).rows[0] %}
    {% set top_grade = none if top_grade is none else top_grade | int %}
    {% set panel_size = n_recorded | int + settings.judge | length + has_log | int %}
    {% set is_cli = rankmart.cli_request() %}

    {% if not names and not panel_size %}
        {{ rankmart.refuse('There are no runs to score. ' ~ (
            'Name one with --run FILE, or try `rankmart demo`.' if is_cli else 'Point the var rankmart_runs at a model that has rows.'
        )) }}
    {% elif top_grade is none and not panel_size and not settings.pairwise_judge and n_ranking and not n_scorers
        and not rankmart.compares_only_rankings(names, rules) %}
        {{ rankmart.refuse('There are no labels to score with. Give ' ~ rankmart.option('qrels') ~ ', '
            ~ rankmart.option('judgments') ~ ' or ' ~ rankmart.option('judge') ~ '.') }}
    {% elif settings.pairwise_judge and names | length < 2 %}
        {{ rankmart.refuse(rankmart.option('pairwise_judge') ~ ' compares systems, but there are fewer than two. Add a run.', 'settings') }}
    {% elif settings.aggregate == 'calibrated' and panel_size and top_grade is none %}
        {{ rankmart.refuse(rankmart.option('aggregate', 'calibrated') ~ ' learns from gold labels, but there are none. Give '
            ~ rankmart.option('qrels') ~ '.', 'settings') }}
    {% elif rankmart.suite_var('baseline') is number and 'baseline' not in rankmart.cli_request().get('flags', {})
        and names | map('float', none) | select('eq', settings.baseline | float) | list | length > (settings.baseline in names) | int %}
        {{ rankmart.refuse('The var rankmart_baseline was read as the number ' ~ settings.baseline ~ ', which matches several names. The systems are: '
            ~ names | join(', ') ~ '. Put the name in quotes.', 'settings') }}
    {% elif settings.baseline and settings.baseline not in names %}
        {{ rankmart.refuse('The baseline ' ~ settings.baseline ~ ' is not among the systems: ' ~ names | join(', ')
            ~ '. Set ' ~ rankmart.option('baseline') ~ ' to one of them.', 'settings') }}
    {% elif panel_size and (settings.min_votes or 0) > panel_size %}
        {{ rankmart.refuse(rankmart.option('min_votes', settings.min_votes) ~ ' can never be met by a panel of '
            ~ panel_size ~ '. Lower it, or add judges.', 'settings') }}
    {% endif %}
    {% do rankmart.check_own_grade_maps(settings) %}
    {% do rankmart.check_one_scale(settings) %}
    {% do rankmart.check_gain_table(settings.gain, 'select exact_grade from ' ~ gold
        ~ (' union all select 1 union all select 2 union all select 3' if panel_size else '')) %}
    {% do rankmart.check_grade_scale(settings, metrics if names else [], top_grade, panel_size > 0) %}
    {{ return(panel_size) }}
{% endmacro %}


{#- Two runs can be compared without labels. But labels that were given and are empty, or a rule, are a mistake. -#}
{% macro compares_only_rankings(names, rules) %}
    {{ return(names | length > 1 and not rules and rankmart.feature_is_on('changes')
        and not rankmart.graded_inputs() | rejectattr('kind', 'eq', 'audit') | list) }}
{% endmacro %}


{#- Refuses labels that give no query a value. Live judges, clicks and evals may yet give some, and have cautions that say why they did not. -#}
{% macro check_some_query_is_scored() %}
    {% set values, settings, queries = ref('rankmart__query_metrics'), ref('rankmart__settings'), ref('rankmart__queries') %}
    {% set labels, systems, inputs = ref('rankmart__labels'), ref('rankmart__systems'), ref('rankmart__inputs') %}
    {% set given = rankmart.settings() %}
    {% if rankmart.is_building() and not (given.judge or given.pairwise_judge or rankmart.is_dbt_sample()) %}
        {% for threshold, n_labelled in run_query(
            'select threshold, (select count(*) from ' ~ queries ~ ' where query_id in (select query_id from ' ~ labels ~ ')) as n_labelled from ' ~ settings
            ~ ' where baseline_name is not null and (top_gold_grade is not null or panel_size > 0) and (select count(*) from ' ~ values ~ ') = 0'
            ~ ' and (select count(*) from ' ~ systems ~ ' where is_eval) = 0'
            ~ ' and (select count(*) from ' ~ inputs ~ " where input_kind = 'clicks') = 0"
        ).rows %}
            {{ rankmart.refuse('No query can be scored. ' ~ (
                'None of the queries has a label. Check that the runs, the queries and the labels use the same ids, and that judges have the votes that '
                ~ rankmart.option('min_votes') ~ ' asks for.' if not n_labelled
                else 'Each labelled query either failed, is absent from the runs, or has no relevant document, which takes a grade of '
                ~ threshold | int ~ '. Check the runs, and ' ~ rankmart.option('threshold') ~ ' or ' ~ rankmart.option('grade_map') ~ '.'
            )) }}
        {% endfor %}
    {% endif %}
{% endmacro %}


{#- Settings are stored and shown in reports, so a spec must hold no secret. An address may have only parts that cannot be one. -#}
{% macro check_judge_specs(specs) %}
    {% for address in modules.re.findall('(?i)base_url *= *([^,]*)', specs | join(',')) if execute
        and not modules.re.fullmatch('([a-zA-Z]+://)?([-.\\w]+|\\[[0-9a-fA-F:]+\\])(:[0-9]+)?(/[-./\\w]*)?([?]api-version=[-.\\w]+)? *', address) %}
        {{ rankmart.refuse('The base_url of a judge may have only a host, a port, a path and an api-version, because it is stored with the results.'
            ~ ' If it holds a key or a password, put the whole address in the environment variable OPENAI_BASE_URL.', 'settings') }}
    {% endfor %}
    {% for spec in specs if execute and modules.re.search('(?i)[=,?&_-](api[-_]?key|key|token|password|secret)=|://[^/,]*@|(api_key|headers)_env=[^,]*([-:]|[a-z0-9]{20})', spec) %}
        {{ rankmart.refuse('A judge spec holds a key or a password, which would be stored with the results. Put it in an environment variable, and name that with api_key_env=NAME or headers_env=NAME.', 'settings') }}
    {% endfor %}
{% endmacro %}
