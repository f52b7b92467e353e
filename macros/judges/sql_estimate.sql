{#- Returns what each SQL judge would be asked now: its name, and its numbers of calls, cached answers, pairs without text and prompt characters. -#}
{% macro sql_estimates() %}
    {% set sources, prompts = rankmart.sql_ledger_sources(), ref('int_rankmart__sql_prompts') %}
    {% set answered = 'select distinct cache_key from (' ~ rankmart.sql_calls(sources) ~ ') as calls where ' ~ rankmart.is_sql_answer() %}
    {% set found = {} %}
    {% for name, n_calls, n_cached, n_no_text, n_chars in run_query(
        'select prompts.judge_name, count(due.cache_key) as n_calls, count(distinct answered.cache_key) as n_cached,'
        ~ ' count(*) - count(prompts.cache_key) as n_no_text, coalesce(sum(due.n_chars), 0) as n_chars from ' ~ prompts ~ ' as prompts'
        ~ ' left join (' ~ rankmart.due_sql_prompts(sources) ~ ') as due on prompts.cache_key = due.cache_key and prompts.is_first_use'
        ~ ' left join (' ~ answered ~ ') as answered on prompts.cache_key = answered.cache_key group by prompts.judge_name'
    ).rows %}
        {% do found.update({name: {'calls': n_calls | int, 'cached': n_cached | int, 'no_text': n_no_text | int, 'n_chars': n_chars | int}}) %}
    {% endfor %}
    {% set estimates = [] %}
    {% for judge in rankmart.sql_judges() %}
        {% do estimates.append(dict(found.get(judge.name, {'calls': 0, 'cached': 0, 'no_text': 0, 'n_chars': 0}), judge=judge)) %}
    {% endfor %}
    {{ return(estimates) }}
{% endmacro %}


{% macro log_sql_estimates() %}
    {% set estimates, limit = rankmart.sql_estimates(), rankmart.settings().max_judgments %}
    {% for each in estimates %}
        {% do log('rankmart: the judge ' ~ each.judge.name ~ ' needs ' ~ each.calls ~ ' calls. It has answered ' ~ each.cached ~ ' prompts already'
            ~ (', and ' ~ each.no_text ~ ' pairs have no text.' if each.no_text else '.'), info=true) %}
    {% endfor %}
    {% set n_calls = estimates | sum(attribute='calls') %}
    {% if n_calls and rankmart.why_not_asked(estimates[0].judge) == 'no_budget' %}
        {% do log('rankmart: no budget is set, so a build makes none of these calls. Set ' ~ rankmart.option('max_judgments', n_calls) ~ '.', info=true) %}
    {% elif limit is not none and limit < n_calls %}
        {% do log('rankmart: the budget allows ' ~ limit ~ ' of these ' ~ n_calls ~ ' calls in one build.', info=true) %}
    {% endif %}
{% endmacro %}


{#- The operation that says how many calls a build would make to SQL judges. It calls nothing and changes nothing. -#}
{% macro estimate() %}
    {% set judges = rankmart.sql_judges() %}
    {% set has_prompts = judges and rankmart.history_table('int_rankmart__sql_prompts') %}
    {% set built = run_query('select settings from ' ~ ref('rankmart__settings')).rows if has_prompts else [] %}
    {% set prepare = '`dbt run --select +int_rankmart__sql_prompts`, which calls no judge' %}
    {% if not judges %}
        {{ rankmart.refuse('The var rankmart_judge names no SQL judge. For other judges, run `rankmart estimate`.', 'settings') }}
    {% elif not built or rankmart.prompt_settings(fromjson(built[0][0])) != rankmart.prompt_settings(rankmart.settings()) %}
        {{ rankmart.refuse('The prompts have not been built with these settings yet. First run ' ~ prepare ~ '.', 'settings') }}
    {% endif %}
    {% do rankmart.log_sql_estimates() %}
    {% do log('rankmart: these are the pairs of the last build. If your inputs have changed since, first run ' ~ prepare ~ '.', info=true) %}
{% endmacro %}


{#- The settings that can change which prompts there are: all but the budgets and the rules of the gate. -#}
{% macro prompt_settings(settings) %}
    {% set kept = {} %}
    {% for name, definition in rankmart.setting_definitions().items()
        if not definition.get('gate') and name not in ('max_judgments', 'max_tokens', 'max_cost', 'accept', 'warn_only') %}
        {% do kept.update({name: settings.get(name)}) %}
    {% endfor %}
    {{ return(tojson(kept)) }}
{% endmacro %}
