{{ config(enabled=rankmart.feature_is_on('clicks')) }}
{%- set sum = rankmart.exact_sum %}
{%- set has_results = 'case when n_results > 0 then 1 else 0 end' %}

with offsets as (
    select distinct log_name, top_offset from {{ ref('stg_rankmart__click_counts') }}
),

searches as (
    select
        {{ rankmart.logged_system('logged.system_name') }} as system_name,
        logged.data_date,
        logged.n_results,
        logged.n_clicks,
        logged.first_click + offsets.top_offset as first_click,
        logged.is_converted,
        logged.n_searches
    from (select * from {{ ref('stg_rankmart__logged_searches') }}) as logged
    inner join offsets on logged.log_name = offsets.log_name
),

periods as (
    select searches.*, {{ rankmart.as_text("'all'") }} as time_period, {{ rankmart.as_date('null') }} as period_date from searches
    union all
    select searches.*, {{ rankmart.as_text('data_date') }} as time_period, data_date as period_date from searches
    where data_date is not null
),

{#- Each figure is a numerator summed over the searches, divided by a denominator summed over them. #}
terms as (
    {%- for measure, numerator, denominator in [
        ('click_through_rate', 'n_clicks', 'n_results'),
        ('abandonment', 'case when n_results > 0 and n_clicks = 0 then 1 else 0 end', has_results),
        ('first_click_reciprocal_rank', 'coalesce(1 / first_click, 0)', has_results),
        ('zero_results', '1 - ' ~ has_results, '1'),
        ('conversion', 'case when is_converted then 1 else 0 end', 'case when is_converted is null then 0 else 1 end'),
    ] %}
    {{ 'union all' if not loop.first }}
    select
        system_name,
        time_period,
        period_date,
        '{{ measure }}' as measure,
        n_searches,
        {{ rankmart.as_double(numerator) }} as y,
        {{ rankmart.as_double(denominator) }} as x
    from periods
    {%- endfor %}
),

sums as (
    select
        system_name,
        time_period,
        period_date,
        measure,
        cast(sum(n_searches) as bigint) as n_searches,
        {{ sum('n_searches * y') }} / {{ sum('n_searches * x') }} as value,
        {{ sum('n_searches * x') }} as total_x,
        {{ sum('n_searches * x * x') }} as xx,
        {{ sum('n_searches * x * y') }} as xy,
        {{ sum('n_searches * y * y') }} as yy
    from terms
    where x > 0
    group by system_name, time_period, period_date, measure
),

{#- The search is the unit, since its impressions are not independent. The floor keeps 0 of 50 from looking certain. #}
errors as (
    select
        sums.*,
        case
            when n_searches >= 30 then sqrt(greatest(yy - 2 * value * xy + value * value * xx, 1) * n_searches / (n_searches - 1)) / total_x
        end as standard_error
    from sums
)

select
    system_name,
    time_period,
    period_date as data_date,
    {{ rankmart.as_text('measure') }} as measure,
    value,
    case when standard_error is not null then greatest(value - {{ rankmart.normal_margin('standard_error') }}, 0) end as ci_low,
    case when standard_error is not null then least(value + {{ rankmart.normal_margin('standard_error') }}, 1) end as ci_high,
    standard_error,
    n_searches,
    {{ rankmart.evaluation_columns() }}
from errors
