{#- Calls the SQL judges for the pairs that are due, in batches and within the budget. Both hosts run these macros.
    `before_batch` is a macro that may stop the build. -#}
{% macro call_sql_judges(before_batch=none) %}
    {% set judges = {} %}
    {% for judge in rankmart.sql_judges() %}
        {% do judges.update({judge.name: dict(judge, n_failures=0, is_stopped=false)}) %}
    {% endfor %}
    {% if not judges %}
        {{ return('') }}
    {% endif %}
    {% do rankmart.open_sql_ledger() %}
    {% set limits_usage = rankmart.settings().max_tokens is not none or rankmart.settings().max_cost is not none %}
    {% set evaluation_id = rankmart.literal(run_query('select invocation_id from ' ~ ref('rankmart__settings')).rows[0][0]) %}

    {% for batch in rankmart.sql_batches(judges, evaluation_id) %}
        {% set judge, waiting = judges[batch.judge_name], batch.pairs %}
        {#- A call mostly uses far less than it must reserve, so a batch that did not fit at once may fit in parts. #}
        {% for _ in range(waiting | length) if waiting and not judge.is_stopped %}
            {% set pairs = rankmart.affordable_pairs(judge, waiting, evaluation_id) if limits_usage else waiting[:] %}
            {% if not pairs %}
                {{ return('') }}
            {% endif %}
            {% do before_batch() if before_batch %}
            {% do rankmart.send_sql_batch(judge, pairs, evaluation_id) %}
            {% for _ in pairs %}{% do waiting.pop(0) %}{% endfor %}
        {% endfor %}
    {% endfor %}
    {{ return('') }}
{% endmacro %}


{% macro run_and_commit(statements) %}
    {% do rankmart.run_statements(statements) %}
    {% do adapter.commit() %}
{% endmacro %}


{#- Makes the ledger exist, takes in the answers that other tables have for today's prompts, and reads any reply that a killed build left unread. -#}
{% macro open_sql_ledger() %}
    {% set ledger, node = rankmart.sql_ledger(), rankmart.sql_ledger_node() %}
    {% set columns = node.columns | join(', ') %}
    {% set statements = [] if rankmart.has_stored(ledger) else [rankmart.copy_as(ledger, rankmart.no_rows_of(node))] %}
    {% for source in rankmart.sql_ledger_sources() if source | string != ledger | string %}
        {% do statements.append(
            'insert into ' ~ ledger ~ ' (' ~ columns ~ ') select ' ~ columns ~ ' from ' ~ source ~ ' as theirs'
            ~ ' where cache_key in (select cache_key from ' ~ ref('int_rankmart__sql_prompts') ~ ')'
            ~ ' and not exists (select 1 from ' ~ ledger ~ ' as ours where ours.call_id = theirs.call_id and ours.stage = theirs.stage)'
        ) %}
    {% endfor %}
    {% do rankmart.run_and_commit(statements + [rankmart.reading_of_replies('1 = 1')]) %}
{% endmacro %}


{#- Returns the batches in the order in which they are sent. A small budget goes first to the pairs that have not failed before.
    A pair whose call was lost may be what made its statement fail, so it is sent last and alone. -#}
{% macro sql_batches(judges, evaluation_id) %}
    {% set asked = [] %}
    {% for judge in judges.values() if not rankmart.why_not_asked(judge) %}
        {% do asked.append(rankmart.literal(judge.name)) %}
    {% endfor %}
    {% set n_left = rankmart.sql_budget_left(evaluation_id).judgments %}
    {% set due = run_query(
        'select cache_key, judge_name, n_chars, n_lost from (' ~ rankmart.due_sql_prompts([rankmart.sql_ledger()]) ~ ') as due'
        ~ ' where judge_name in (' ~ asked | join(', ') ~ ') order by n_replies, turn, cache_key' ~ ('' if n_left is none else ' limit ' ~ n_left | int)
    ).rows if asked else [] %}

    {% set batches, alone, filling = [], [], {} %}
    {% for key, name, n_chars, n_lost in due %}
        {% set pair = {'key': key, 'n_chars': n_chars | int} %}
        {% if n_lost %}
            {% do alone.append({'judge_name': name, 'pairs': [pair]}) %}
        {% elif name in filling and filling[name] | length < judges[name].batch_size %}
            {% do filling[name].append(pair) %}
        {% else %}
            {% do filling.update({name: [pair]}) %}
            {% do batches.append({'judge_name': name, 'pairs': filling[name]}) %}
        {% endif %}
    {% endfor %}
    {{ return(batches + alone) }}
{% endmacro %}


{#- Returns what is left of each limit, or none for a limit that is not set. -#}
{% macro sql_budget_left(evaluation_id) %}
    {% set settings, left = rankmart.settings(), {} %}
    {% set spent = run_query(rankmart.sql_spending([rankmart.sql_ledger()], evaluation_id)).rows[0] %}
    {% for name, used in zip(['judgments', 'tokens', 'cost'], spent) %}
        {% do left.update({name: none if settings['max_' ~ name] is none else [settings['max_' ~ name] - used | float, 0] | max}) %}
    {% endfor %}
    {{ return(left) }}
{% endmacro %}


{#- The most tokens that a prompt can have. A character has at most four bytes, a byte makes at most one token, and
    some services add a text of their own. `n_chars` is a number or a SQL expression. -#}
{% macro most_input_tokens(n_chars) %}
    {{ return('(4 * ' ~ n_chars ~ ' + 128)' if n_chars is string else 4 * n_chars + 128) }}
{% endmacro %}


{#- Returns as many of the first pairs as the limits on tokens and cost allow, if each used the most that it could. -#}
{% macro affordable_pairs(judge, pairs, evaluation_id) %}
    {% set left, total = rankmart.sql_budget_left(evaluation_id), namespace(input=0, output=0) %}
    {% for pair in pairs %}
        {% set total.input = total.input + rankmart.most_input_tokens(pair.n_chars) %}
        {% set total.output = total.output + judge.max_tokens %}
        {% if left.tokens is not none and total.input + total.output > left.tokens
            or left.cost is not none and (total.input * judge.price[0] + total.output * judge.price[1]) / 1e6 > left.cost %}
            {{ return(pairs[:loop.index0]) }}
        {% endif %}
    {% endfor %}
    {{ return(pairs[:]) }}
{% endmacro %}


{#- Returns the statements of one judge that are the same for every batch. The function is called on a table that holds
    only the batch. With a join, a filter or a limit in that statement, a warehouse may call it for more rows than it keeps. -#}
{% macro batch_statements(judge, evaluation_id) %}
    {% set node = rankmart.sql_ledger_node() %}
    {% set batch = api.Relation.create(node.database, node.schema, node.alias ~ '__batch') %}
    {% set of_call = {'call_id': 'call_id', 'cache_key': 'cache_key', 'invocation_id': 'invocation_id'} %}
    {% set is_in_batch = 'call_id in (select call_id from ' ~ batch ~ ')' %}
    {% set most_input, most_output = rankmart.most_input_tokens('length(prompt)'), judge.max_tokens or 'cast(null as integer)' %}
    {% set input_price, output_price = rankmart.as_double(rankmart.literal(judge.price[0])), rankmart.as_double(rankmart.literal(judge.price[1])) %}
    {{ return({
        'table': batch,
        'columns': rankmart.md5(rankmart.literal(invocation_id) ~ ' || cache_key') ~ ' as call_id, cache_key, '
            ~ rankmart.as_text(evaluation_id) ~ ' as invocation_id, query_id, doc_id, prompt',
        'check': 'select ' ~ rankmart.model_call(judge, 'prompt') ~ ' as reply from ' ~ batch ~ ' where 1 = 0',
        'steps': [
            rankmart.sql_ledger_insert(dict(
                of_call, stage="'sent'", called_at='called_at', judge_name=rankmart.literal(judge.name), provider=rankmart.literal(judge.provider),
                model=rankmart.literal(judge.model), prompt_version=rankmart.literal(judge.template), query_id='query_id', doc_id='doc_id',
                input_price=input_price, output_price=output_price, most_tokens=most_input ~ ' + ' ~ most_output,
                most_cost_usd='(' ~ most_input ~ ' * ' ~ input_price ~ ' + ' ~ most_output ~ ' * ' ~ output_price ~ ') / 1e6'
            ), batch),
            rankmart.calls_statement(judge, dict(of_call, stage="'replied'"), batch),
            rankmart.reading_of_replies(is_in_batch),
        ],
        'outcome': 'select count(grade) as n_grades, max(error) as cause from ' ~ rankmart.sql_ledger() ~ ' where ' ~ is_in_batch,
    }) }}
{% endmacro %}


{#- Asks a judge about some pairs. It is stopped for the rest of the build once whole batches of 50 pairs in a row have brought no grade. -#}
{% macro send_sql_batch(judge, pairs, evaluation_id) %}
    {% set is_first = 'statements' not in judge %}
    {% do judge.update({'statements': rankmart.batch_statements(judge, evaluation_id)}) if is_first %}
    {% set batch = judge.statements %}
    {% set now = modules.datetime.datetime.now(run_started_at.tzinfo).strftime('%Y-%m-%d %H:%M:%S.%f') %}
    {% do rankmart.run_and_commit([
        'drop table if exists ' ~ batch.table,
        rankmart.copy_as(batch.table, 'select ' ~ batch.columns ~ ", '" ~ now ~ "' as called_at from " ~ ref('int_rankmart__sql_prompts')
            ~ " where is_first_use and cache_key in ('" ~ pairs | map(attribute='key') | join("', '") ~ "')"),
    ]) %}
    {#- This calls nothing. A function that does not exist fails here, before any pair is blamed for it. #}
    {% do run_query(batch.check) if is_first %}
    {% for step in batch.steps %}
        {% do rankmart.run_and_commit([step]) %}
    {% endfor %}
    {% set n_grades, cause = run_query(batch.outcome).rows[0] %}
    {% do rankmart.run_and_commit(['drop table ' ~ batch.table]) %}

    {% do judge.update({'n_failures': 0 if n_grades else judge.n_failures + pairs | length}) %}
    {% if judge.n_failures >= 50 %}
        {% do judge.update({'is_stopped': true}) %}
        {% do rankmart.run_and_commit([rankmart.sql_ledger_insert({
            'stage': "'stopped'", 'invocation_id': evaluation_id, 'judge_name': rankmart.literal(judge.name),
            'error': rankmart.literal(judge.n_failures ~ ' calls in a row failed. ' ~ cause),
        })]) %}
    {% endif %}
{% endmacro %}
