{#- The kept table of SQL judges' calls. Rows are only ever added, three for each call, and each is committed by itself:
      sent     before the call, so that a call which ends its statement or its build is known afterwards
      replied  the raw reply, so that no fault in reading it can lose it
      read     the grade, the reason and the tokens, so that they never change and are not worked out at each build -#}

{% macro sql_ledger_node() %}
    {{ return(graph.nodes['model.rankmart.rankmart_sql_ledger'] if execute else {'columns': {} }) }}
{% endmacro %}


{#- The table that new calls go to: the shared one in ledger_schema, or else the model's own. -#}
{% macro sql_ledger() %}
    {% set node, shared = rankmart.sql_ledger_node(), rankmart.settings().ledger_schema %}
    {{ return(api.Relation.create(target.database or none, shared, 'rankmart_sql_ledger') if shared else api.Relation.create(node.database, node.schema, node.alias)) }}
{% endmacro %}


{#- Returns the existing tables that may hold answers: that one, the model's own, and that of the state which dbt defers to. -#}
{% macro sql_ledger_sources() %}
    {% set ledger, found = rankmart.sql_ledger(), {} %}
    {% for table in [
        ledger if rankmart.has_stored(ledger) else none, rankmart.history_table('rankmart_sql_ledger'), rankmart.history_table('rankmart_sql_ledger', true),
    ] if table %}
        {% do found.update({table | string: table}) %}
    {% endfor %}
    {{ return(found.values() | list) }}
{% endmacro %}


{#- Selects one row for each call in these tables. Its status is ok, out_of_range, unreadable, error, unread or lost. -#}
{% macro sql_calls(tables, condition='1 = 1') %}
    {%- set node = rankmart.sql_ledger_node() %}
    select
        call_id,
        {%- for column in node.columns if column not in ('call_id', 'stage', 'status') %}
        max({{ column }}) as {{ column }},
        {%- endfor %}
        coalesce(max(status), max(case when stage = 'replied' then 'unread' end), 'lost') as status
    from (
        {{ rankmart.no_rows_of(node) }}
        {%- for table in tables %}
        union all
        select {{ node.columns | join(', ') }} from {{ table }} where stage <> 'stopped' and {{ condition }}
        {%- endfor %}
    ) as stages
    group by call_id
{% endmacro %}


{#- Returns the ledger in a list for a model that comes after the calls, or an empty list while it does not exist. -#}
{% macro written_sql_ledger() %}
    {% if not execute or 'model.rankmart.rankmart_sql_ledger' not in graph.nodes %}
        {{ return([]) }}
    {% endif %}
    {#- dbt listed its tables before this build, which may have made the ledger since. #}
    {% set was_just_used = rankmart.is_building() and rankmart.sql_judges() and 'model.rankmart.rankmart_sql_ledger' in selected_resources %}
    {{ return([rankmart.sql_ledger()] if was_just_used or rankmart.has_stored(rankmart.sql_ledger()) else []) }}
{% endmacro %}


{#- Returns the statement that adds rows to the ledger. `values` has an expression for each column that is not NULL. -#}
{% macro sql_ledger_insert(values, source='') %}
    {% set columns, expressions = rankmart.sql_ledger_node().columns, [] %}
    {% for name, column in columns.items() %}
        {% do expressions.append('cast(' ~ values.get(name, 'null') ~ ' as ' ~ rankmart.type_name(column.data_type) ~ ')') %}
    {% endfor %}
    {{ return('insert into ' ~ rankmart.sql_ledger() ~ ' (' ~ columns | join(', ') ~ ') select ' ~ expressions | join(', ') ~ (' from ' ~ source if source else '')) }}
{% endmacro %}


{#- The condition under which a call has answered its pair for good. -#}
{% macro is_sql_answer() %}
    {{ return("status in ('ok', 'unread'" ~ (", 'out_of_range')" if rankmart.settings().clip_grades else ')')) }}
{% endmacro %}


{#- Selects the prompts that are to be sent, each once. A pair is given up when its calls have ended their
    statement, or have brought a useless reply, as often as its judge's `attempts` allows. -#}
{% macro due_sql_prompts(tables) %}
    select
        prompts.cache_key,
        prompts.judge_name,
        prompts.turn,
        length(prompts.prompt) as n_chars,
        coalesce(earlier.n_lost, 0) as n_lost,
        coalesce(earlier.n_replies, 0) as n_replies
    from (select * from {{ ref('int_rankmart__sql_prompts') }} where is_first_use) as prompts
    left join (
        select
            cache_key,
            {{ rankmart.count_where(rankmart.is_sql_answer()) }} as n_answers,
            {{ rankmart.count_where("status = 'lost'") }} as n_lost,
            {{ rankmart.count_where("status <> 'lost'") }} as n_replies,
            {{ rankmart.count_where("status in ('unreadable', 'out_of_range')") }} as n_useless
        from ({{ rankmart.sql_calls(tables) }}) as calls
        group by cache_key
    ) as earlier on prompts.cache_key = earlier.cache_key
    where earlier.cache_key is null or (earlier.n_answers = 0 and greatest(earlier.n_lost, earlier.n_useless) < prompts.attempts)
{% endmacro %}


{#- Selects what this evaluation's calls count for against each limit. A call of unknown use counts as the most that it could have used. -#}
{% macro sql_spending(tables, evaluation_id) %}
    select
        count(*) as judgments,
        cast(coalesce(sum(coalesce(input_tokens + output_tokens, most_tokens)), 0) as bigint) as tokens,
        coalesce({{ rankmart.exact_sum('coalesce(cost_usd, most_cost_usd)') }}, 0) as cost
    from ({{ rankmart.sql_calls(tables, 'invocation_id = ' ~ evaluation_id) }}) as calls
{% endmacro %}
