{{ config(enabled=rankmart.feature_is_on('reference')) }}

with runs as (
    select * from {{ ref('int_rankmart__compared_inputs') }}
    where input_kind = 'runs'
),

lists as (
    select * from {{ ref('int_rankmart__compared_lists') }}
),

{#- A system is compared with the system of the same name. A new system is compared with the reference's baseline. #}
counterparts as (
    select
        later.input_name as system_name,
        coalesce(
            max(case when earlier.input_name = later.input_name then earlier.input_name end), max(earlier.baseline_name)
        ) as reference_name
    from runs as later
    cross join runs as earlier
    where later.side = 'after' and earlier.side = 'before'
    group by later.input_name
)

select
    counterparts.system_name,
    counterparts.reference_name,
    later.query_id,
    later.query_text,
    later.weight_share,
    not later.is_failed and coalesce(not earlier.is_failed, false)
    {%- if rankmart.settings().shared_queries %}
    and not later.is_absent and not earlier.is_absent
    {%- endif %}
    and {{ rankmart.is_same_case('later.case_digest', 'earlier.case_digest') }} as is_paired,
    earlier.query_id is not null and {{ rankmart.is_same_case('later.case_digest', 'earlier.case_digest') }} as is_shared,
    earlier.query_id is null as is_new,
    later.is_failed,
    later.is_absent,
    coalesce(earlier.is_failed, false) as reference_is_failed,
    coalesce(earlier.is_absent, false) as reference_is_absent,
    later.list_hash <> earlier.list_hash as is_changed,
    later.fingerprint,
    earlier.fingerprint as reference_fingerprint
from counterparts
inner join lists as later on counterparts.system_name = later.system_name and later.side = 'after'
left join lists as earlier
    on counterparts.reference_name = earlier.system_name and later.query_id = earlier.query_id and earlier.side = 'before'
