{{ config(enabled=rankmart.feature_is_on('audit')) }}

with queries as (
    select
        *,
        status <> 'not audited' as is_drawn,
        {{ rankmart.share('n_gold', 'n_pooled') }} as gold_share
    from {{ ref('rankmart__audit_queries') }}
),

totals as (
    select
        count(*) as n_queries,
        {{ rankmart.count_where("status = 'complete'") }} as n_complete,
        {{ rankmart.count_where("status = 'partial'") }} as n_partial,
        {{ rankmart.count_where('is_drawn') }} = max(case when is_drawn then draw_order end) as is_our_draw,
        avg(case when is_drawn then gold_share end) - avg(case when not is_drawn then gold_share end) as extra_gold,
        stddev_samp(gold_share) * sqrt(
            {{ rankmart.share('1', rankmart.count_where('is_drawn')) }} + {{ rankmart.share('1', rankmart.count_where('not is_drawn')) }}
        ) as chance_extra_gold
    from queries
)

select
    n_queries,
    n_complete,
    n_partial,
    is_our_draw,
    {#- Audited queries with far more gold than a random draw would give: their predictions are
        better than the others', and the correction would miss the others' error. #}
    coalesce(extra_gold > 3.5 * chance_extra_gold + 1e-9, false) as is_leaked
from totals
where n_queries > 0
