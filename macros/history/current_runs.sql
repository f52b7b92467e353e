{#- Selects the results that no loaded file holds: those of relations and logs, and with `has_fusions` the fused ones. -#}
{% macro unstored_results(has_fusions=true) %}
    select system_name, query_id, doc_id, rank, is_failed from {{ ref('stg_rankmart__relation_results') }}
    {%- if has_fusions and rankmart.feature_is_on('fusion') %}
    union all
    select lists.system_name, lists.query_id, fused.doc_id, fused.rank, lists.is_failed
    from (select * from {{ ref('stg_rankmart__lists') }}) as lists
    left join (select * from {{ ref('int_rankmart__fused_results') }}) as fused
        on lists.system_name = fused.system_name and lists.query_id = fused.query_id
    where lists.system_name in (select system_name from {{ ref('int_rankmart__fusion_variants') }})
    {%- endif %}
{% endmacro %}


{#- Selects input_name, fingerprint, source_file and load_id for each run of this build. -#}
{% macro run_fingerprints(has_fusions=true) %}
    {%- set depth = rankmart.history_depth(rankmart.settings()) %}
    {#- A file's digest stands for its rows, which need not be hashed again. #}
    select input_name, {{ rankmart.md5(rankmart.joined(['digest', 'part', depth])) }} as fingerprint, source_file, load_id
    from {{ ref('rankmart__inputs') }}
    where input_kind = 'runs' and load_id is not null

    union all

    select
        system_name as input_name,
        {{ rankmart.fingerprint(['query_id', 'doc_id', 'case when not is_failed then coalesce(rank, -1) end', depth]) }} as fingerprint,
        {{ rankmart.as_text('null') }} as source_file,
        cast(null as bigint) as load_id
    from ({{ rankmart.unstored_results(has_fusions) }}) as results
    where coalesce(rank, 0) <= {{ depth }}
    group by system_name
{% endmacro %}


{#- Selects system_name, query_id, repeat_number, rank and doc_id, to the history depth. It leaves
    out a loaded file's results, which are in the store for good. A failed query has rank 0,
    and one with no results -1. -#}
{% macro rankings_to_keep() %}
    {%- set depth = rankmart.history_depth(rankmart.settings()) %}
    select system_name, query_id, 1 as repeat_number, rank, doc_id
    from ({{ rankmart.unstored_results() }}) as results
    where rank <= {{ depth }}

    union all

    select system_name, query_id, 1 as repeat_number, case when is_failed then 0 else -1 end as rank, {{ rankmart.as_text('null') }} as doc_id
    from {{ ref('stg_rankmart__lists') }}
    where is_failed or n_results = 0

    {%- if rankmart.feature_is_on('evals') %}

    union all

    select system_name, query_id, repeat_number, rank, doc_id
    from {{ ref('int_rankmart__later_repeats') }}
    where rank <= {{ depth }}
    {%- endif %}
{% endmacro %}
