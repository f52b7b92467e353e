{%- set gold_votes = ref('stg_rankmart__gold_votes') %}
{%- if rankmart.has_store() %}
    {#- Each input was checked alone. This finds the conflicts between a file and a relation. #}
    {%- do rankmart.refuse_rows(
        'select query_id, doc_id from ' ~ gold_votes ~ ' group by query_id, doc_id, rater, is_final having count(*) > 1',
        'Two sources of gold labels give one pair different grades',
        'Keep one grade, or name the raters in a rater column.'
    ) %}
{%- endif %}

with votes as (
    select * from {{ gold_votes }}
),

flagged as (
    select
        votes.*,
        {{ rankmart.count_where('is_final') }} over (partition by query_id, doc_id) > 0 as has_final
    from votes
),

deciding as (
    select * from flagged
    where is_final or not has_final
)

{{ rankmart.combined_grades('deciding', 'query_id, doc_id', 'median') }}
