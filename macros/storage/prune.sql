{#- The dbt operation. It shows what would go, and removes it only with apply: true. -#}
{% macro prune(evaluations=[], before=none, older_than=none, suite=none, apply=false) %}
    {% set plan = rankmart.prune_plan(evaluations, before, older_than, suite) %}
    {% for line in plan.lines %}
        {% do log(line, info=true) %}
    {% endfor %}
    {% if plan.statements and rankmart.checked_value('apply', {'kind': 'boolean'}, apply) %}
        {% do rankmart.run_statements(plan.statements) %}
        {% do adapter.commit() %}
        {% do log('Removed.', info=true) %}
    {% elif plan.statements %}
        {% do log('Nothing was changed. Add apply: true to remove them.', info=true) %}
    {% endif %}
{% endmacro %}


{#- The `lines` that say what would go, and the `statements` that remove it. -#}
{% macro prune_plan(numbers, before, older_than, suite) %}
    {% set evaluations = rankmart.evaluations_to_prune(numbers, before, older_than, suite) %}
    {% set inputs = '(' ~ rankmart.kept_rows('rankmart__history_inputs') ~ ') as inputs' %}
    {#- A build or a prune that was cut off leaves rows that belong to no evaluation. #}
    {% set orphans = run_query(
        'select distinct evaluation_id from ' ~ inputs
        ~ ' where evaluation_id not in (select evaluation_id from (' ~ rankmart.kept_rows('rankmart__evaluations') ~ ') as kept)'
        ~ ' and evaluation_id not in (' ~ rankmart.last_evaluation_id() ~ ')'
    ).rows | map('first') | list %}
    {% set ids = evaluations | map('first') | list + orphans %}
    {% if not ids %}
        {{ return({'lines': ['There is nothing to prune.'], 'statements': []}) }}
    {% endif %}
    {% set goes = 'evaluation_id in ' ~ rankmart.literal_list(ids) %}
    {% set fingerprints = run_query(
        'select fingerprint from ' ~ inputs ~ ' group by fingerprint having ' ~ rankmart.count_where('not ' ~ goes) ~ ' = 0'
    ).rows | map('first') | list %}
    {% set loads = run_query(rankmart.loads_to_prune(inputs, goes)).rows if rankmart.has_store() else [] %}

    {#- The evaluations go first and their list of inputs last, so that another try finishes what was cut off. #}
    {% set steps = [] %}
    {% for name in [
        'evaluations', 'trend', 'history', 'history_query_metrics', 'history_query_fields', 'query_facts', 'history_verdicts', 'history_gate',
        'history_query_segments', 'history_changes', 'history_online',
    ] %}
        {% do steps.append((rankmart.history_table('rankmart__' ~ name), goes)) %}
    {% endfor %}
    {% for name in ['rankings', 'labels', 'queries', 'cases', 'scores'] if fingerprints %}
        {% do steps.append((rankmart.history_table('rankmart__history_' ~ name), 'fingerprint in ' ~ rankmart.literal_list(fingerprints))) %}
    {% endfor %}
    {% for name in ['loads', 'selections'] + rankmart.store_tables().data if loads and rankmart.has_stored(rankmart.store_table(name)) %}
        {% do steps.append((rankmart.store_table(name), 'load_id in ' ~ rankmart.literal_list(loads | map('first') | map('int')))) %}
    {% endfor %}
    {% do steps.append((rankmart.history_table('rankmart__history_inputs'), goes)) %}
    {% set statements = [] %}
    {% for table, condition in steps if table %}
        {% do statements.extend(rankmart.before_writing(table) + rankmart.deletion(table, condition)) %}
    {% endfor %}

    {% set lines = [] %}
    {% for _, number, own_suite, date in evaluations %}
        {% do lines.append('Evaluation ' ~ number | int ~ ', of the suite ' ~ own_suite ~ ' as of ' ~ (date | string)[:10]) %}
    {% endfor %}
    {% do lines.append('Evaluations that were left unfinished: ' ~ orphans | length) if orphans %}
    {% do lines.append('The rankings, labels and queries that no other evaluation needs') %}
    {% do lines.append('Loaded runs and files: ' ~ loads | length ~ ', with ' ~ loads | map('last') | map('int') | sum ~ ' rows') if loads %}
    {{ return({'lines': lines, 'statements': statements}) }}
{% endmacro %}


{% macro literal_list(values) %}
    {% set literals = [] %}
    {% for value in values %}
        {% do literals.append(rankmart.literal(value)) %}
    {% endfor %}
    {{ return('(' ~ literals | join(', ') ~ ')') }}
{% endmacro %}


{#- Selects the id of the evaluation whose results are in the tables, or that is being built. -#}
{% macro last_evaluation_id() %}
    {% set settings = rankmart.history_table('rankmart__settings') %}
    {{ return('select invocation_id from ' ~ settings if settings else "select ''") }}
{% endmacro %}


{#- Rows of id, number, suite and date. Age alone never removes a suite's latest, nor the one that is its next reference. -#}
{% macro evaluations_to_prune(numbers, before, older_than, suite) %}
    {% set chosen = [] %}
    {% for number in rankmart.checked_value('The list of evaluations', {'kind': 'list'}, numbers) %}
        {% do chosen.append(rankmart.checked_value('An evaluation', {'kind': 'integer', 'min': 1}, number)) %}
    {% endfor %}
    {% if (chosen | length > 0) | int + (before is not none) | int + (older_than is not none) | int != 1 %}
        {{ rankmart.refuse('Say what to prune in one way: ' ~ ('by numbers from `rankmart history`, --before DATE or --older-than DAYS.'
            if rankmart.cli_request() else 'with evaluations: [NUMBER, ...], before: DATE or older_than: DAYS.'), 'settings') }}
    {% elif older_than is not none %}
        {% set days = rankmart.checked_value('The age', {'kind': 'integer', 'min': 0, 'max': 36500}, older_than) %}
        {% set before = rankmart.days_before(rankmart.started_at()[:10], days) %}
    {% endif %}

    {% set outcomes = rankmart.gate_outcomes(rankmart.history_table('rankmart__history_gate') and rankmart.kept_rows('rankmart__history_gate')) %}
    {% set found = run_query(
        'select evaluation_id, evaluation_number, suite, as_of_date, case when evaluation_id in (' ~ rankmart.last_evaluation_id()
        ~ ') then 1 else 0 end as is_last, row_number() over (partition by suite order by case when is_imported then 1 else 0 end,'
        ~ ' as_of_date desc, evaluation_number desc) as recency, row_number() over (partition by suite order by'
        ~ " case when is_imported or outcome = 'blocked' then 1 else 0 end, as_of_date desc, evaluation_number desc) as place_as_reference"
        ~ ' from (' ~ rankmart.kept_rows('rankmart__evaluations') ~ ') as kept left join (' ~ outcomes ~ ') as outcomes using (evaluation_id)'
        ~ (' where suite = ' ~ rankmart.literal(suite | string) if suite else '') ~ ' order by evaluation_number'
    ).rows %}
    {% set within = ' in the suite ' ~ suite if suite else '' %}
    {% if suite and not found %}
        {{ rankmart.refuse('The history has nothing' ~ within ~ '. Check its spelling.', 'settings') }}
    {% endif %}
    {% set before = before and rankmart.checked_value('The date', {'kind': 'date'}, before) %}
    {% set rows = [] %}
    {% for id, number, own_suite, date, is_last, recency, place_as_reference in found %}
        {% if number in chosen and is_last %}
            {{ rankmart.refuse('Evaluation ' ~ number ~ ' is the last, whose results are in the tables. Build again before you prune it.', 'settings') }}
        {% elif number in chosen or before and (date | string)[:10] < before and recency > 1 and place_as_reference > 1 and not is_last %}
            {% do rows.append((id, number, own_suite, date)) %}
        {% endif %}
    {% endfor %}
    {% for number in chosen if number not in rows | map(attribute=1) | list %}
        {{ rankmart.refuse('The history has no evaluation ' ~ number ~ within ~ '. `rankmart history` lists them.', 'settings') }}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}


{#- Selects load_id and n_rows of the files that only the pruned evaluations need. Labels, judgments and
    audits were paid for, and stay. A file of several runs stays or goes whole, as it is found by its digest. -#}
{% macro loads_to_prune(inputs, goes) %}
    with loads as (
        select * from {{ rankmart.store_table('loads') }}
    ),

    unwanted as (
        select distinct load_id from {{ inputs }}
        where {{ goes }} and load_id is not null and input_kind in ('runs', 'queries', 'docs', 'pairs', 'clicks')
    ),

    needed as (
        select load_id from {{ inputs }} where not {{ goes }}
        union all
        select load_id from ({{ rankmart.current_selections() }}) as current_selections
    )

    select load_id, n_rows from loads
    where
        digest in (select loads.digest from loads inner join unwanted on loads.load_id = unwanted.load_id)
        and digest not in (select loads.digest from loads inner join needed on loads.load_id = needed.load_id)
    union all
    select load_id, 0 as n_rows from unwanted
    where load_id not in (select load_id from loads)
{% endmacro %}
