{#- Selects system_name and these columns from one of the store's tables, for the current evals.
    `columns` maps each name to its kind. -#}
{% macro eval_rows(table, columns) %}
    {%- set stored = rankmart.stored_rows(table) %}
    {{ rankmart.literal_rows(dict({'system_name': 'string'}, **columns)) }}
    {%- if rankmart.has_stored(table) %}
    union all
    select input_name as system_name, {{ columns | join(', ') }}
    from ({{ stored }}) as loaded
    {%- endif %}
{% endmacro %}


{#- Selects metric, higher_is_better and place for each scorer. The baseline's come first. -#}
{% macro ordered_scorers() %}
    {%- if not rankmart.feature_is_on('evals') %}
        {{ return(rankmart.literal_rows({'metric': 'string', 'higher_is_better': 'boolean', 'place': 'bigint'})) }}
    {%- endif %}
    select
        scores.scorer as metric,
        scores.higher_is_better,
        row_number() over (
            order by min(case when systems.is_baseline then 0 else systems.system_order end * 100000 + scores.scorer_order)
        ) as place
    from (select distinct system_name, scorer, higher_is_better, scorer_order from {{ ref('rankmart__scores') }}) as scores
    inner join (select * from {{ ref('rankmart__systems') }}) as systems on scores.system_name = systems.system_name
    group by scores.scorer, scores.higher_is_better
{% endmacro %}


{#- Labels and texts go by id alone, so a case that is ranked must be the query of its id. -#}
{% macro check_ranked_cases() %}
    {% set cases = '(select * from ' ~ ref('rankmart__cases') ~ ' where n_results is not null) as cases' %}
    {% set queries = '(select * from ' ~ ref('stg_rankmart__queries') ~ ') as queries' %}
    {% if rankmart.has_stored(rankmart.store_table('trials')) %}
        {% do rankmart.refuse_rows(
            'select query_id, min(system_name) as eval_name, max(system_name) as other_eval from ' ~ cases
            ~ ' group by query_id having count(distinct case_digest) > 1',
            'Two evals that rank give one id to different inputs, which would share their labels',
            'Give those cases other ids, or run the evals separately.'
        ) %}
        {% do rankmart.refuse_rows(
            'select distinct system_name as eval_name, cases.query_id, input, query_text from ' ~ cases
            ~ ' inner join ' ~ queries ~ ' on cases.query_id = queries.query_id'
            ~ " where trim(input) <> trim(query_text) and substr(input, 1, 1) not in ('{', '[')",
            'A case has the id of another query, and would be scored on its labels',
            'Give the case another id, or the same text.'
        ) %}
    {% endif %}
{% endmacro %}
