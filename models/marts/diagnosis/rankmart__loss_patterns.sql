{{ config(enabled=rankmart.feature_is_on('diagnosis')) }}

with losses as (
    select * from {{ ref('int_rankmart__stakes') }}
    where loss is not null
),

centres as (
    select system_name, count(*) as n_all, {{ rankmart.exact_mean('loss') }} as mean
    from losses
    group by system_name
),

spreads as (
    select
        centres.system_name,
        max(centres.n_all) as n_all,
        max(centres.mean) as mean,
        {{ rankmart.exact_mean('power(loss - centres.mean, 2)') }} as variance,
        {{ rankmart.exact_mean('power(loss - centres.mean, 3)') }} as third_moment
    from losses
    inner join centres on losses.system_name = centres.system_name
    group by centres.system_name
),

patterns as (
    select
        losses.system_name,
        members.kind,
        members.pattern,
        count(*) as n_queries,
        {{ rankmart.exact_mean('loss') }} as mean_loss,
        {{ rankmart.exact_sum('stake_share') }} as stake_share,
        {{ rankmart.exact_sum('loss_share') }} as loss_share
    from losses
    inner join (select * from {{ ref('int_rankmart__query_groups') }}) as members on losses.query_id = members.query_id
    group by losses.system_name, members.kind, members.pattern
),

{#- If the losses were shuffled over the queries, a group's mean would have this variance and skewness. #}
shuffled as (
    select
        patterns.*,
        (mean * n_all - mean_loss * n_queries) / nullif(n_all - n_queries, 0) as other_mean_loss,
        (mean_loss - mean) / nullif(sqrt(variance * (n_all - n_queries) / nullif(n_queries * (n_all - 1), 0)), 0) as z,
        greatest(
            third_moment / nullif(power(variance, 1.5), 0) * (n_all - 2 * n_queries) / nullif(n_all - 2, 0)
            * sqrt({{ rankmart.share('n_all - 1', 'n_queries * (n_all - n_queries)') }}), 1e-3
        ) as skewness
    from patterns
    inner join spreads on patterns.system_name = spreads.system_name
    where n_queries >= 5 and n_all - n_queries >= 5 and variance > 1e-12
),

{#- Wilson and Hilferty's transformation allows for that skewness, since a few queries often have most of the loss. #}
normal_scores as (
    select
        shuffled.*,
        6 / skewness * (power(greatest(1 + skewness * z / 2, 0), 1e0 / 3) - 1) + skewness / 6 as score
    from shuffled
),

tested as (
    select
        normal_scores.*,
        case
            when score > 0 then {{ rankmart.normal_p_value('score') }} / 2
            else 1 - {{ rankmart.normal_p_value('score') }} / 2
        end as p_value
    from normal_scores
)

select
    system_name,
    {{ rankmart.as_text('kind') }} as kind,
    {{ rankmart.as_text('pattern') }} as pattern,
    n_queries,
    mean_loss,
    other_mean_loss,
    stake_share,
    loss_share,
    p_value,
    p_adjusted,
    p_adjusted <= {{ rankmart.as_double(rankmart.settings().alpha) }} as is_significant
from ({{ rankmart.with_holm('tested', 'system_name') }}) as adjusted
