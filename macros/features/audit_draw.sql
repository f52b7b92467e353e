{#- The number by which a query, or a result within it, takes its place in an audit's draw. -#}
{% macro audit_draw(seed, id) %}
    {{ return(rankmart.hash_number("'audit:" ~ seed ~ ":' || " ~ id)) }}
{% endmacro %}


{#- Below these, a targeted audit gives no estimate. -#}
{% macro fewest_audited_pairs() %}
    {{ return(20) }}
{% endmacro %}

{% macro fewest_audited_queries() %}
    {{ return(5) }}
{% endmacro %}
