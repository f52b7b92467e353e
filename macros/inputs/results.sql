{#- Selects system_name, query_id, doc_id, rank and score for every result of the current runs.
    It is no model, as loaded runs are large and ranked already. Given `labels`, it may leave out
    documents that have none, which spares most loaded results the join to their lists. -#}
{% macro all_results(labels=none) %}
    {%- set stored_results = rankmart.store_table('results') %}
    {%- set stored_lists = rankmart.stored_rows(rankmart.store_table('lists')) %}
    select system_name, query_id, doc_id, rank, score
    from {{ ref('stg_rankmart__relation_results') }}
    where rank is not null

    {%- if rankmart.has_store() %}
    union all
    select loaded_lists.input_name as system_name, loaded_lists.query_id, loaded.doc_id, loaded.rank, loaded.score
    from (select * from {{ stored_results }}{{ ' where doc_id in (select doc_id from ' ~ labels ~ ')' if labels }}) as loaded
    inner join ({{ stored_lists }}) as loaded_lists
        on loaded.load_id = loaded_lists.load_id and loaded.list_number = loaded_lists.list_number
    {%- endif %}
{% endmacro %}


{#- Those of them that lie within the pool depth of a scored query. -#}
{% macro top_results() %}
    select * from ({{ rankmart.all_results() }}) as all_results
    where
        rank <= {{ rankmart.pool_depth(rankmart.settings()) }}
        and query_id in (select query_id from {{ ref('rankmart__queries') }})
{% endmacro %}
