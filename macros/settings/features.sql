{#- The optional features. Each has its models in the folders of its name. The CLI reads this too.
      brings      the other features that it switches on
      settings    the settings that need it
      inputs      the kinds of input that need it
      is_default  whether it is on when the var rankmart_features is not set
      monitors    whether it is then also on if rankmart_as_of is set, or rankmart_baseline is not
      always      whether it has work to do even when nothing needs it -#}
{% macro feature_definitions() %}
{{ return({
    'gate': {
        'help': 'Rules that pass or block a change',
        'settings': ['min', 'max_drop', 'max_relative_drop', 'min_kappa', 'min_win_rate', 'require_rules'],
        'is_default': True,
    },
    'reference': {
        'help': 'Comparing with an earlier evaluation, and a single system with the date before',
        'brings': ['archive', 'query_history'], 'settings': ['reference'], 'monitors': True,
    },
    'archive': {
        'help': 'Keeping the rankings, labels and queries of each evaluation, so that it can be a reference later',
        'always': True,
    },
    'query_history': {'help': 'Keeping the value of each query, by suite and date', 'always': True},
    'dashboard': {
        'help': 'Tables for BI: verdicts and one wide table of queries, by suite and date',
        'brings': ['query_history', 'gate'], 'always': True,
    },
    'leaderboard': {'help': 'The systems in order, with a test of every pair', 'always': True},
    'holdout': {'help': 'Choosing a system on some queries, and testing it on the others', 'settings': ['holdout']},
    'segment_tests': {'help': 'A test of the delta in each segment'},
    'changes': {'help': 'Why a metric moved, and how far two rankings differ', 'brings': ['pool'], 'always': True},
    'diagnosis': {
        'help': 'Why each query loses, and what to fix first',
        'brings': ['pool'], 'settings': ['query_value', 'repeats_by'], 'always': True,
    },
    'fusion': {
        'help': 'Hybrid systems that are fused from runs, and the search for the best one',
        'brings': ['leaderboard'], 'settings': ['fuse'],
    },
    'judges': {
        'help': 'Live, recorded and pairwise judges, and their panel',
        'brings': ['agreement', 'costs', 'pool'],
        'settings': ['judge', 'pairwise_judge', 'min_win_rate'], 'inputs': ['judgments', 'pairs'],
    },
    'clicks': {
        'help': 'A search log as queries, a baseline run, a judge and online figures',
        'brings': ['judges', 'agreement', 'costs', 'pool'], 'inputs': ['clicks', 'click_events'],
    },
    'agreement': {
        'help': 'How judges and raters agree with gold and with each other',
        'settings': ['min_kappa'],
    },
    'audit': {
        'help': 'Estimates that are corrected by a human audit',
        'brings': ['pool', 'unknowns'], 'inputs': ['audit'],
    },
    'unknowns': {
        'help': 'What the unlabelled results could change, and what to label next',
        'brings': ['pool'], 'always': True,
    },
    'evals': {
        'help': 'Python evals, with their cases, scores and traces',
        'brings': ['costs'],
    },
    'pool': {'help': 'The top results that have no gold label, and the texts of documents', 'always': True},
    'costs': {'help': 'Model calls and what they cost'},
}) }}
{% endmacro %}


{% macro lists_features() %}
    {{ return(var('rankmart_features', none) not in (none, '')) }}
{% endmacro %}


{#- Describes what switches a feature on, directly or through a feature that brings it:
      in_list     a pattern for the whole names in the var rankmart_features
      monitors    whether the absence of the var rankmart_baseline does
      vars        the settings and inputs, without their prefix
      in_suites   a pattern for the same names as keys in the var rankmart_suites -#}
{% macro feature_switch(name) %}
    {% set definitions, settings = rankmart.feature_definitions(), rankmart.setting_definitions() %}
    {% set features, names = ['all'], [] %}
    {% for feature, definition in definitions.items() if feature == name or name in definition.get('brings', []) %}
        {% do features.append(feature) %}
        {% for setting in definition.get('settings', []) %}
            {% do names.extend([setting, setting ~ 's'] if settings[setting].kind == 'list' else [setting]) %}
        {% endfor %}
        {% do names.extend(definition.get('inputs', []) + (['as_of'] if definition.get('monitors') else [])) %}
    {% endfor %}
    {{ return({
        'in_list': '(?<![a-z_])(' ~ features | join('|') ~ ')(?![a-z_])',
        'is_default': definitions[name].get('is_default', false),
        'monitors': 'as_of' in names,
        'vars': names,
        'in_suites': "'(" ~ names | join('|') ~ ")':",
    }) }}
{% endmacro %}


{#- Whether the var rankmart_features lists a feature. If that var is not set: whether the feature is a
    default, or any var that needs it is present. The demo has every feature.

    The .yml file of a Python model must reach the same answer without macros, and dbt does not render a
    var's value there. So this rule asks only whether a var is present. It searches the lists as text, so
    that a malformed one cannot break the parse of the user's project. -#}
{% macro feature_is_switched_on(name) %}
    {% set switch = rankmart.feature_switch(name) %}
    {% if rankmart.lists_features() %}
        {{ return(modules.re.search(switch.in_list, var('rankmart_features') | string) is not none) }}
    {% elif switch.is_default or var('rankmart_demo', project_name == 'rankmart') is not false %}
        {{ return(true) }}
    {% elif switch.monitors and var('rankmart_baseline', none) is none %}
        {{ return(true) }}
    {% endif %}
    {% for each in switch.vars if var('rankmart_' ~ each, none) is not none %}
        {{ return(true) }}
    {% endfor %}
    {{ return(modules.re.search(switch.in_suites, var('rankmart_suites', none) | string) is not none) }}
{% endmacro %}


{#- Whether a feature's models are part of this build. rankmart's own runner also leaves out the idle ones. -#}
{% macro feature_is_on(name) %}
    {{ return(rankmart.feature_is_switched_on(name) and name not in rankmart.cli_request().get('idle_features', [])) }}
{% endmacro %}


{% macro switched_on_features() %}
    {% set names = [] %}
    {% for name in rankmart.feature_definitions() if rankmart.feature_is_switched_on(name) %}
        {% do names.append(name) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{#- The features that these settings and kinds of input ask for, each with what asks. -#}
{% macro features_for(settings, kinds=[]) %}
    {% set needed = {} %}
    {% for name, definition in rankmart.feature_definitions().items() %}
        {% for setting in definition.get('settings', []) if settings[setting] %}
            {% do needed.setdefault(name, rankmart.option(setting)) %}
        {% endfor %}
        {% for kind in definition.get('inputs', []) if kind in kinds %}
            {% do needed.setdefault(name, 'the input ' ~ kind) %}
        {% endfor %}
    {% endfor %}
    {{ return(needed) }}
{% endmacro %}


{#- The features that this build's settings and inputs need. Its inputs may also be Python evals. -#}
{% macro needed_features() %}
    {% set inputs = '(' ~ rankmart.current_inputs() ~ ') as inputs' %}
    {% set kinds = run_query('select distinct input_kind from ' ~ inputs).rows | map('first') | list %}
    {% set needed = rankmart.features_for(rankmart.settings(), kinds) %}
    {% set trials = rankmart.store_table('trials') %}
    {% if rankmart.has_stored(trials) and run_query('select 1 from ' ~ trials ~ ' where load_id in (select load_id from ' ~ inputs ~ ') limit 1').rows %}
        {% do needed.update({'evals': 'a Python eval'}) %}
    {% endif %}
    {{ return(needed) }}
{% endmacro %}


{#- The features whose tables would all come out empty. It holds only where every label is in the store. -#}
{% macro idle_features() %}
    {% set inputs = '(' ~ rankmart.current_inputs() ~ ') as inputs' %}
    {% set busy = rankmart.needed_features() | list %}
    {% do busy.extend(['judges', 'segment_tests']) if 'clicks' in busy %}
    {% if 'judges' in busy or rankmart.has_store() and run_query(
        'select count(distinct rater) from ' ~ rankmart.store_table('votes') ~ ' where load_id in (select load_id from ' ~ inputs ~ ')'
    ).rows[0][0] > 1 %}
        {% do busy.append('agreement') %}
    {% endif %}
    {% do busy.append('audit') if rankmart.has_stored(rankmart.store_table('draws')) %}
    {% do busy.append('costs') if 'judges' in busy or rankmart.ledger_relation(rankmart.settings()) %}
    {% set has_texts = rankmart.is_demo() or rankmart.has_store() and run_query(
        'select 1 from ' ~ rankmart.store_table('queries') ~ ' where load_id in (select load_id from ' ~ inputs ~ ') limit 1'
    ).rows %}
    {% do busy.append('segment_tests') if has_texts or rankmart.settings().stratify or rankmart.settings().segment %}
    {% do busy.append('reference') if rankmart.has_one_system() and rankmart.may_have_earlier_date() %}
    {% set idle = [] %}
    {% for name, definition in rankmart.feature_definitions().items() if name not in busy and not definition.get('always') %}
        {% do idle.append(name) %}
    {% endfor %}
    {{ return(idle) }}
{% endmacro %}


{#- Whether at most one run is loaded. Like idle_features, it holds only in rankmart's own database. -#}
{% macro has_one_system() %}
    {% set runs = run_query('select count(*) from (' ~ rankmart.current_inputs() ~ ") as inputs where input_kind = 'runs'") %}
    {{ return(runs.rows[0][0] < 2 and not rankmart.is_demo()) }}
{% endmacro %}


{#- False when the history holds only today's evaluations, and none was accepted. A single system then has no reference. -#}
{% macro may_have_earlier_date() %}
    {% set evaluations = rankmart.history_table('rankmart__evaluations') %}
    {{ return(evaluations and (rankmart.settings().as_of or not rankmart.feature_is_switched_on('gate') or run_query(
        'select 1 from (' ~ rankmart.kept_rows('rankmart__evaluations') ~ ') as kept where not ' ~ rankmart.is_on_date('as_of_date', rankmart.started_at()[:10])
        ~ ' union all select 1 from (' ~ rankmart.kept_rows('rankmart__history_gate') ~ ') as kept where is_accepted limit 1'
    ).rows)) }}
{% endmacro %}


{% macro require_feature(name, asker) %}
    {% if not rankmart.feature_is_switched_on(name) %}
        {{ rankmart.refuse('The feature ' ~ name ~ ' is off, and ' ~ asker ~ ' needs it. Add ' ~ name
            ~ ' to the var rankmart_features, as in [' ~ (rankmart.switched_on_features() + [name]) | join(', ') ~ '], and build again.', 'settings') }}
    {% endif %}
{% endmacro %}


{% macro check_features() %}
    {% set known = ['all'] + rankmart.feature_definitions() | list %}
    {% if execute and rankmart.lists_features() %}
        {% for name in rankmart.checked_value('The var rankmart_features', {'kind': 'list'}, var('rankmart_features')) if name not in known %}
            {{ rankmart.refuse('The var rankmart_features lists ' ~ name ~ ', which is not a feature. Choose from ' ~ known | join(', ') ~ '.', 'settings') }}
        {% endfor %}
    {% endif %}
    {% for name, asker in (rankmart.needed_features() if rankmart.is_building() else {}).items() %}
        {% do rankmart.require_feature(name, asker) %}
    {% endfor %}
{% endmacro %}
