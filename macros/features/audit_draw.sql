{#- The number by which a query, or a result within it, takes its place in an audit's draw. -#}
{% macro audit_draw(seed, id) %}
    {{ return(rankmart.hash_number("'audit:" ~ seed ~ ":' || " ~ id)) }}
{% endmacro %}
