{%- set described = ref('stg_rankmart__queries') %}
{%- set columns = rankmart.input_columns(described, [], 'the queries') %}
{%- set own_columns = ['query_id', 'query_text', 'normalised_text', 'language', 'rankmart_is_listed'] %}
{%- set logged = ref('stg_rankmart__logged_queries') if rankmart.feature_is_on('clicks') else none %}
{%- set has_log = rankmart.has_search_log() %}
{%- set of_traffic = ['weight', 'traffic_band'] | reject('in', columns) | list if has_log else [] %}
{%- set query_text = 'coalesce(described.query_text, logged.query_text)' if has_log else 'described.query_text' %}

with described as (
    select * from {{ described }}
),

lists as (
    select * from {{ ref('stg_rankmart__lists') }}
),

inputs as (
    select * from {{ ref('stg_rankmart__inputs') }}
),

candidates as (
    select query_id, 1 as priority from described where rankmart_is_listed
    union all
    select distinct query_id, 2 as priority from {{ ref('int_rankmart__gold') }} where not is_of_case
    union all
    {%- if rankmart.feature_is_on('judges') %}
    select distinct query_id, 2 as priority from {{ ref('stg_rankmart__recorded_votes') }}
    union all
    select distinct query_id, 2 as priority from {{ ref('stg_rankmart__pairs') }}
    union all
    {%- endif %}
    {%- if has_log %}
    {#- A query that nobody searched for on a date says nothing of the logged system, whatever labels it has. #}
    select
        query_id,
        case
            when {{ rankmart.literal(rankmart.as_of() is not none) }} and (select count(*) from inputs where input_kind = 'runs') = 0 then 0
            else 2
        end as priority
    from {{ logged }}
    where query_id in (select query_id from described where rankmart_is_listed) or (select count(*) from described where rankmart_is_listed) = 0
    union all
    {%- endif %}
    select distinct query_id, 3 as priority from lists where case_digest is null
),

members as (
    select query_id, min(is_case) = 1 as is_case_only
    from (
        select query_id, 0 as is_case from candidates
        where priority = (select min(priority) from candidates)
        union all
        select query_id, 1 as is_case from lists
        where case_digest is not null
    ) as named
    group by query_id
),

normalised as (
    select
        members.query_id,
        members.is_case_only as rankmart_is_case_only,
        {{ query_text }} as query_text,
        {%- for name in of_traffic %}
        coalesce(logged.{{ name }}, {{ 0 if name == 'weight' else "'tail'" }}) as {{ name }},
        {%- endfor %}
        {%- for name, column in columns.items() if name not in own_columns %}
        described.{{ column }},
        {%- endfor %}
        {{ rankmart.as_text('described.' ~ columns.language if 'language' in columns else 'null') }} as rankmart_stated_language,
        {{ rankmart.normalised_text(query_text) }} as normalised_text
    from members
    left join described on members.query_id = described.query_id
    {%- if has_log %}
    left join (select * from {{ logged }}) as logged on members.query_id = logged.query_id
    {%- endif %}
)

select
    query_id,
    query_text,
    normalised_text,
    rankmart_is_case_only,
    {%- for name in of_traffic %}
    {{ name }},
    {%- endfor %}
    {%- for name, column in columns.items() if name not in own_columns %}
    {{ column }},
    {%- endfor %}
    coalesce(
        nullif(lower(trim(rankmart_stated_language)), ''),
        {{ rankmart.detected_language('query_text', 'normalised_text', rankmart.settings().latin_language) }}
    ) as language
from normalised
