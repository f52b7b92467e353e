{{ config(enabled=rankmart.feature_is_on('audit')) }}
{%- set draws, text = rankmart.store_table('draws'), rankmart.as_text %}
-- depends_on: {{ ref('stg_rankmart__inputs') }}

{%- if rankmart.has_stored(draws) %}

{#- In format 2 a round had no codes. It had a row for each pair that it could draw, with its unconditional chance. #}
with stored as (
    select
        query_id,
        doc_id,
        draw,
        round_number,
        is_drawn,
        chance / greatest(1 - sum(chance) over (partition by query_id, doc_id order by round_number) + chance, 1e-9) as chance
    from {{ draws }}
    where suite = {{ rankmart.literal(rankmart.suite()) }}
),

rounds as (
    select
        round_number,
        {{ rankmart.count_where('is_drawn') }} as n_drawn,
        substr({{ rankmart.fingerprint(['query_id', 'doc_id']) }}, 1, 8) as frame
    from stored
    group by round_number
)

select
    query_id,
    doc_id,
    max(coalesce(
        draw,
        'r' || lpad({{ text('rounds.round_number') }}, 3, '0') || 'p-'
        || lpad({{ text('cast(ceil(least(chance, 1) * 1e9) as integer)') }}, 10, '0') || '-'
        || lpad({{ text('n_drawn') }}, 6, '0') || '-000000-' || frame
    )) as draw
from stored
inner join rounds on stored.round_number = rounds.round_number
where is_drawn
group by query_id, doc_id

{%- else %}

{{ rankmart.literal_rows({'query_id': 'string', 'doc_id': 'string', 'draw': 'string'}) }}
{%- endif %}
