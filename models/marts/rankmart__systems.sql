{%- set baseline = rankmart.settings().baseline %}

with named as (
    select system_name, input_position, case_digest, n_results from {{ ref('stg_rankmart__lists') }}
    union all
    {#- A run with no rows at all is still a system, and scores 0. #}
    select input_name as system_name, input_position, null as case_digest, null as n_results from {{ ref('rankmart__inputs') }}
    where input_kind = 'runs' and load_id is not null
),

ordered as (
    select
        system_name,
        cast(
            row_number() over (order by min(input_position), {{ rankmart.byte_order('system_name') }}) as integer
        ) as system_order,
        count(case_digest) > 0 as is_eval,
        count(case_digest) = 0 or count(n_results) > 0 as is_ranking
    from named
    group by system_name
)

select
    system_name,
    system_order,
    {{ 'system_name = ' ~ rankmart.literal(baseline) if baseline else 'system_order = 1' }} as is_baseline,
    is_eval,
    is_ranking
from ordered
