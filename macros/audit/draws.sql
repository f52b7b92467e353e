{#- Each row of an audit's sheet has a code in its column `draw`, so that any database can weigh its grade.
    In r002q-0412345678-000030-000025-1a2b3c4d the fields below follow each other. Each has a start and a length. -#}
{% macro draw_fields() %}
{{ return({
    'round_number': [2, 3],
    'unit': [5, 1],
    'chance': [7, 10],
    'n_drawn': [18, 6],
    'n_needed_before': [25, 6],
    'frame': [32, 8],
}) }}
{% endmacro %}


{#- Reads one field of a draw's code.
      round_number     0 for a simple random sample of queries, and from 1 for the rounds of a budget
      unit             q where whole queries were drawn, and p where pairs were
      chance           that of this unit in this round, in billionths
      n_drawn          the units that the round drew
      n_needed_before  the units of earlier rounds that it passed over, if they matter
      frame            a fingerprint of the units that had no gold label at the time -#}
{% macro draw_field(name, draw='draw') %}
    {% set text = 'substr(' ~ draw ~ ', ' ~ rankmart.draw_fields()[name] | join(', ') ~ ')' %}
    {{ return(text if name in ('unit', 'frame') else 'cast(' ~ text ~ ' as integer)') }}
{% endmacro %}


{% macro draw_pattern() %}
    {{ return('^r[0-9]{3}[pq]-[01][0-9]{9}-[0-9]{6}-[0-9]{6}-[0-9a-f]{8}$') }}
{% endmacro %}


{#- Selects unit, frame and n_units, for a draw of pairs and for a draw of whole queries. `pairs` has query_id and doc_id. -#}
{% macro audit_frames(pairs) %}
    select unit, substr({{ rankmart.fingerprint(['query_id', 'doc_id']) }}, 1, 8) as frame, count(*) as n_units
    from (
        select 'pair' as unit, query_id, doc_id from {{ pairs }}
        union all
        select distinct 'query' as unit, query_id, '' as doc_id from {{ pairs }}
    ) as units
    group by unit
{% endmacro %}


{#- The number that gives a query its place in a simple random sample, or a result its place in the sheet. -#}
{% macro audit_draw(seed, id) %}
    {{ return(rankmart.hash_number("'audit:" ~ seed ~ ":' || " ~ id)) }}
{% endmacro %}


{% macro fewest_audited_queries() %}
    {{ return(5) }}
{% endmacro %}
