{{ config(enabled=rankmart.feature_is_on('clicks')) }}

with online as (
    select * from {{ ref('rankmart__online_metrics') }}
),

{#- The baseline, or if that was not logged, the first system that was. #}
variants as (
    select system_name, row_number() over (order by case when is_baseline then 0 else system_order end) as place
    from {{ ref('rankmart__systems') }}
    where system_name in (select system_name from online)
),

paired as (
    select
        own.system_name,
        theirs.system_name as baseline_name,
        own.time_period,
        own.data_date,
        own.measure,
        own.value,
        theirs.value as baseline_value,
        {{ rankmart.difference('own.value', 'theirs.value') }} as delta,
        sqrt(power(own.standard_error, 2) + power(theirs.standard_error, 2)) as standard_error
    from online as own
    inner join online as theirs
        on own.time_period = theirs.time_period and own.measure = theirs.measure and own.system_name <> theirs.system_name
    inner join variants on theirs.system_name = variants.system_name and variants.place = 1
),

tested as (
    select scored.*, {{ rankmart.normal_p_value('z') }} as p_value
    from (select paired.*, delta / standard_error as z from paired) as scored
)

select
    system_name,
    baseline_name,
    time_period,
    data_date,
    measure,
    value,
    baseline_value,
    delta,
    delta - {{ rankmart.normal_margin('standard_error') }} as ci_low,
    delta + {{ rankmart.normal_margin('standard_error') }} as ci_high,
    p_value,
    p_adjusted,
    {{ rankmart.as_text(rankmart.verdict('delta', 'p_adjusted', rankmart.online_is_higher_better('measure'))) }} as verdict
from ({{ rankmart.with_holm('tested', 'time_period') }}) as adjusted
