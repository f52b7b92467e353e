{#- Selects a row of stg_rankmart__lists for each fusion and query, from the CTE `given`, which has the lists of the runs.
    A query has failed if any run failed on it. Under shared_queries it is absent if any run lacks it. -#}
{% macro fused_lists() %}
    select
        sources.system_name,
        given.query_id,
        cast(case when {{ rankmart.count_where('given.is_failed') }} = 0 then coalesce(max(sizes.n_results), 0) else 0 end as integer) as n_results,
        {{ rankmart.count_where('given.is_failed') }} > 0 as is_failed,
        {{ rankmart.as_double('null') }} as latency_ms,
        1000000 + max(sources.fusion_order) as input_position,
        {{ rankmart.as_text('null') }} as case_digest
    from ({{ rankmart.fusion_sources() }}) as sources
    inner join given on sources.source_name = given.system_name
    left join (
        select system_name, query_id, count(*) as n_results from {{ ref('stg_rankmart__fusion_inputs') }}
        group by system_name, query_id
    ) as sizes
        on sources.system_name = sizes.system_name and given.query_id = sizes.query_id
    group by sources.system_name, given.query_id
    {{ 'having count(*) = max(sources.n_sources)' if rankmart.settings().shared_queries }}
{% endmacro %}


{#- A document's fused score, from the columns of `inputs` and `variants`. A run that lacks the document adds nothing.
    The score is rounded to 12 decimals, so that sums which are equal on paper tie on every warehouse. -#}
{% macro fused_score() -%}
    floor(0.5 + 1e12 * case variants.method
        {%- for method, term in {
            'rrf': 'variants.weight_# / (variants.k + inputs.rank_#)',
            'minmax': 'variants.weight_# * inputs.minmax_#',
            'zscore': 'variants.weight_# * inputs.zscore_#',
        }.items() %}
        when '{{ method }}' then {% for n in rankmart.fusion_source_numbers() %}{{ ' + ' if n > 1 }}coalesce({{ term | replace('#', n | string) }}, 0){% endfor %}
        {%- endfor %}
    end) / 1e12
{%- endmacro %}


{#- The fold, from 1 to 5, in which a query is held out. It depends only on the query's id and the seed. -#}
{% macro fusion_fold(query_id) %}
    {{ return('cast(1 + mod(' ~ rankmart.hash_number("'fusion " ~ rankmart.settings().seed ~ ":' || " ~ query_id) ~ ', 5) as integer)') }}
{% endmacro %}
