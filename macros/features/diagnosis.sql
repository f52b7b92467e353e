{#- The metric that the diagnosis explains: the primary one of the ranking metrics. -#}
{% macro diagnosed_metric() %}
    {% set metrics = rankmart.parse_metrics(rankmart.settings().metric) | rejectattr('needs', 'eq', 'nothing') | list %}
    {{ return(rankmart.primary_metric(metrics or rankmart.parse_metrics(['ndcg@10']))) }}
{% endmacro %}


{#- Selects query_id and stake: what a query is worth, by the column query_value, or else by its weight. -#}
{% macro query_stakes() %}
    {%- set column = rankmart.settings().query_value %}
    select
        queries.query_id,
        {{ rankmart.traffic(rankmart.population_columns(), column, 'query_value') if column else 'coalesce(scored_weight, 1)' }} as stake
    from (select query_id, weight as scored_weight from {{ ref('rankmart__queries') }}) as queries
    inner join (select * from {{ ref('int_rankmart__population') }}) as population on queries.query_id = population.query_id
{% endmacro %}


{#- Selects doc_id, field and field_value for each column that the setting repeats_by names. -#}
{% macro values_to_compare() %}
    {%- set relation, names = rankmart.input_rows('docs'), rankmart.settings().repeats_by %}
    {%- set stored = rankmart.preferred_rows(rankmart.store_table('docs'), 'doc_id', 'docs') %}
    {{ rankmart.literal_rows({'doc_id': 'string', 'field': 'string', 'field_value': 'string'}) }}
    {%- for name in names | unique if name | lower != 'title' and execute %}
    {%- if relation %}
        {%- set columns = rankmart.input_columns(relation, ['doc_id', name | lower], 'rankmart_docs') %}
        {%- set doc_id, rows = rankmart.as_text(columns.doc_id), relation %}
        {%- set value = rankmart.columns_as_text(relation, {'value': columns[name | lower]}).value %}
    {%- else %}
        {%- set doc_id, rows = 'doc_id', '(' ~ (stored if rankmart.has_store() else rankmart.documents()) ~ ') as docs' %}
        {%- set value = 'text' if name | lower == 'text' else rankmart.json_member('fields', name) %}
        {%- if rankmart.is_building() and not run_query('select 1 from ' ~ rows ~ ' where ' ~ value ~ ' is not null limit 1').rows %}
            {%- do rankmart.refuse(rankmart.option('repeats_by', name) ~ ' names no column of the documents. Give ' ~ rankmart.option('docs')
                ~ ' with that column, and write its name exactly as it is written there.', 'settings') %}
        {%- endif %}
    {%- endif %}
    union all
    select {{ doc_id }}, {{ rankmart.as_text(rankmart.literal(name)) }}, {{ value }} from {{ rows }}
    {%- endfor %}
{% endmacro %}
