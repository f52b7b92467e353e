{{ config(enabled=rankmart.feature_is_on('clicks')) }}
{%- set logged = ref('stg_rankmart__logged_results') %}
{%- do rankmart.check_log_counts(logged, ref('stg_rankmart__logged_searches')) %}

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
    case
        when coalesce(logged.query_id, logged.query_text) in (
            {%- for term in rankmart.missing_terms() %}
            {{ rankmart.literal(term) }},
            {%- endfor %}
            ''
        ) then null
        else nullif(coalesce(logged.query_id, described.query_id, spellings.normalised_text), '')
    end as query_id,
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
