{{ config(enabled=rankmart.feature_is_on('diagnosis')) }}
{%- set separators = '[\\s,.;:!?()"/،؟]+' %}

with texts as (
    select query_id, trim({{ rankmart.replace_matches('normalised_text', separators, ' ') }}) as words
    from {{ ref('rankmart__queries') }}
),

counted as (
    select query_id, words, length(words) - length(replace(words, ' ', '')) + 1 as n_words
    from texts
    where words <> ''
),

places as (
    select 1 as place
    {%- for place in range(2, 21) %}
    union all select {{ place }}
    {%- endfor %}
),

words as (
    select distinct query_id, {{ rankmart.nth_word('words', 'place') }} as word
    from counted
    inner join places on places.place <= counted.n_words
),

{#- Words are chosen without looking at the loss, so only those chosen count in the correction. #}
frequent_words as (
    select word, row_number() over (order by count(*) desc, {{ rankmart.byte_order('word') }}) as place
    from words
    group by word
)

select query_id, 'segment' as kind, dimension || ': ' || segment as pattern
from {{ ref('rankmart__query_segments') }}

union all

select
    query_id,
    'length' as kind,
    case
        when n_words = 1 then '1 word'
        when n_words < 5 then {{ rankmart.as_text('n_words') }} || ' words'
        else '5 or more words'
    end as pattern
from counted

union all

select query_id, 'word' as kind, word as pattern
from words
where word in (select word from frequent_words where place <= 200)
