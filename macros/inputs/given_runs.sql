{#- The runs that the user gave, whether as a relation, a search log or loaded files. -#}

{#- Selects one row for each system and query that its run mentions. -#}
{% macro given_lists() %}
    select
        system_name,
        query_id,
        cast(count(rank) as integer) as n_results,
        {{ rankmart.count_where('is_failed') }} > 0 as is_failed,
        {{ rankmart.as_double('null') }} as latency_ms,
        min(input_position) as input_position,
        {{ rankmart.as_text('null') }} as case_digest
    from {{ ref('stg_rankmart__relation_results') }}
    group by system_name, query_id
    {%- set stored_lists = rankmart.stored_rows(rankmart.store_table('lists')) %}
    {%- set trials = rankmart.eval_rows(rankmart.store_table('trials'), {'query_id': 'string', 'case_digest': 'string', 'n_results': 'integer'}) %}
    {%- if rankmart.has_store() %}

    union all

    select
        loaded.input_name as system_name,
        loaded.query_id,
        case when coalesce(cases.n_rankings, 1) > 0 then loaded.n_results end as n_results,
        loaded.status = 'failed' as is_failed,
        loaded.latency_ms,
        loaded.input_position,
        cases.case_digest
    from ({{ stored_lists }}) as loaded
    left join (
        select system_name, query_id, max(case_digest) as case_digest, count(n_results) as n_rankings
        from ({{ trials }}) as trials
        group by system_name, query_id
    ) as cases
        on loaded.input_name = cases.system_name and loaded.query_id = cases.query_id
    {%- endif %}
{% endmacro %}


{#- Selects system_name, query_id, doc_id, rank and score for the results that meet a condition on rank or doc_id. -#}
{% macro given_results(condition) %}
    select system_name, query_id, doc_id, rank, score from {{ ref('stg_rankmart__relation_results') }}
    where {{ condition }}
    {%- set stored_lists = rankmart.stored_rows(rankmart.store_table('lists')) %}
    {%- if rankmart.has_store() %}
    union all
    select lists.input_name as system_name, lists.query_id, loaded.doc_id, loaded.rank, loaded.score
    from (select * from {{ rankmart.store_table('results') }} where {{ condition }}) as loaded
    inner join ({{ stored_lists }}) as lists on loaded.load_id = lists.load_id and loaded.list_number = lists.list_number
    {%- endif %}
{% endmacro %}


{#- Selects system_name, query_id, doc_id and rank for the top results of the scored queries, before any has a judge's label.
    A search for the best fusion chooses by those labels, so here it has the top results of all its variants. -#}
{% macro results_to_label() %}
    {%- set is_top = 'rank <= ' ~ rankmart.pool_depth(rankmart.settings()) %}
    select system_name, query_id, doc_id, rank from ({{ rankmart.given_results(is_top) }}) as given
    where query_id in (select query_id from {{ ref('rankmart__queries') }})
    {%- if rankmart.feature_is_on('fusion') %}
    union all
    select variants.system_name, results.query_id, results.doc_id, min(results.rank) as rank
    from (select * from {{ ref('int_rankmart__variant_results') }} where {{ is_top }}) as results
    inner join (select * from {{ ref('int_rankmart__fusion_variants') }}) as variants on results.variant_number = variants.variant_number
    group by variants.system_name, results.query_id, results.doc_id
    {%- endif %}
{% endmacro %}
