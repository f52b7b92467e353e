{{ config(enabled=rankmart.feature_is_on('clicks')) }}
{%- set logged = ref('stg_rankmart__logged_results') %}
{%- if rankmart.has_search_log() %}
{%- do rankmart.refuse_rows(
    'select count(*) as n_rows from ' ~ logged
    ~ ' where doc_id is not null and shown_at is not null and impressions > 0 having count(*) = 0',
    'The search log shows no result at any position', 'Check its rows, and their dates.'
) %}
{%- do rankmart.refuse_rows(
    'select log_name, coalesce(query_id, query_text) as searched_for, doc_id from ' ~ logged ~ ' where n_impossible > 0',
    'The search log has more clicks than impressions, or a negative count', 'Count at most one click for each impression.'
) %}
{%- do rankmart.refuse_rows(
    'select log_name, doc_id, shown_at from ' ~ logged ~ ' where not (shown_at between 0 and 1000000 and shown_at = floor(shown_at))',
    'The search log has a position that is no whole number from 0 or 1 up',
    'Give each row the place at which it was shown, and not an average.'
) %}
{#- Where the top is 0, no query can have had its second place shown more often than its first. #}
{%- do rankmart.refuse_rows(
    'select log_name, coalesce(query_id, query_text) as searched_for from ' ~ logged
    ~ ' where doc_id is not null and log_name in (select log_name from ' ~ logged ~ ' where shown_at = 0 and doc_id is not null)'
    ~ ' group by log_name, system_name, query_id, query_text'
    ~ ' having sum(case shown_at when 0 then impressions when 1 then -impressions end) < 0',
    'Positions start at 0 in only some of the search log, and at 1 in the rest', 'Count them from 1 in every row.'
) %}
{%- endif %}

with logged as (
    select
        logged.*,
        case when min(case when doc_id is not null then shown_at end) over (partition by log_name) = 0 then 1 else 0 end as top_offset
    from (select * from {{ logged }}) as logged
),

spellings as (
    select query_text, {{ rankmart.normalised_text('query_text') }} as normalised_text
    from (select distinct query_text from logged where query_id is null) as texts
),

{#- A text that another input describes takes that query's id. #}
described as (
    select normalised_text, min({{ rankmart.byte_order('query_id') }}) as query_id
    from (select query_id, {{ rankmart.normalised_text('query_text') }} as normalised_text from {{ ref('stg_rankmart__queries') }}) as texts
    group by normalised_text
)

select
    logged.log_name,
    {{ rankmart.logged_system('logged.system_name') }} as system_name,
    nullif(coalesce(logged.query_id, described.query_id, spellings.normalised_text), '') as query_id,
    logged.query_text,
    nullif(logged.doc_id, '') as doc_id,
    cast(logged.shown_at + logged.top_offset as integer) as shown_at,
    logged.top_offset,
    logged.impressions,
    logged.clicks,
    logged.unshown_clicks,
    logged.is_of_date
from logged
left join spellings on logged.query_text = spellings.query_text and logged.query_id is null
left join described on spellings.normalised_text = described.normalised_text and spellings.normalised_text <> ''
