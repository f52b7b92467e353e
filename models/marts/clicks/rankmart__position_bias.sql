{{ config(enabled=rankmart.feature_is_on('clicks')) }}

with rates as (
    select * from {{ ref('int_rankmart__position_rates') }}
),

fitted as (
    {{ rankmart.current_rows(rankmart.python_output('int_rankmart__position_model'), [ref('int_rankmart__moved_pairs')]) }}
),

{#- A position that the model lacks takes the correction of the nearest above it. #}
corrected as (
    select
        rates.*,
        fitted.standard_error,
        max(fitted.shown_at) over (order by rates.shown_at rows between unbounded preceding and current row) as fitted_at
    from rates
    left join fitted on rates.shown_at = fitted.shown_at
)

select
    corrected.shown_at as {{ rankmart.identifier('position') }},
    corrected.relative_rate * coalesce(fitted.correction, 1) as examination,
    corrected.standard_error,
    corrected.impressions,
    corrected.clicks,
    {{ rankmart.as_text(
        "case when (select count(*) from fitted) > 0 then 'position-based model' else 'clicks over expected clicks' end"
    ) }} as fit_method
from corrected
left join fitted on corrected.fitted_at = fitted.shown_at
