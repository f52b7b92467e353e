{{ config(enabled=rankmart.feature_is_on('judges')) }}
{%- set z = rankmart.as_double('1.959963984540054') %}
{%- set by_matchup = 'partition by judge_name, system_name' %}

with verdicts as (
    select * from {{ ref('rankmart__pairwise_verdicts') }}
),

counts as (
    select
        judge_name,
        system_name,
        baseline_name,
        {{ rankmart.count_where("outcome = 'win'") }} as wins,
        {{ rankmart.count_where("outcome = 'tie'") }} as ties,
        {{ rankmart.count_where("outcome = 'loss'") }} as losses,
        {{ rankmart.count_where("outcome = 'inconsistent'") }} as inconsistent,
        {{ rankmart.count_where('outcome is null') }} as n_unjudged,
        {{ rankmart.count_where('outcome is not null and not is_identical') }} as n_asked,
        nullif({{ rankmart.as_double(rankmart.count_where("outcome in ('win', 'loss')")) }}, 0) as n
    from verdicts
    group by judge_name, system_name, baseline_name
),

{#- The sign test sums the binomial tail. One row per term i of that sum. #}
numbered as (
    select
        judge_name,
        system_name,
        row_number() over ({{ by_matchup }} order by query_id) as i,
        count(*) over ({{ by_matchup }}) as n,
        {{ rankmart.count_where("outcome = 'win'") }} over ({{ by_matchup }}) as wins
    from verdicts
    where outcome in ('win', 'loss')
),

binomials as (
    select
        judge_name,
        system_name,
        {{ rankmart.exact_sum(
            'ln(' ~ rankmart.share('n - i + 1', 'i') ~ ')',
            'over (' ~ by_matchup ~ ' order by i rows between unbounded preceding and current row)',
        ) }} as log_ways
    from numbered
    where i <= least(wins, n - wins)
    union all
    select judge_name, system_name, 0 as log_ways from counts
),

{#- Terms are taken relative to the largest, which keeps a tiny p-value's digits. #}
tails as (
    select
        judge_name,
        system_name,
        max(largest) + ln({{ rankmart.exact_sum(rankmart.decayed('log_ways - largest')) }}) as log_tail
    from (select binomials.*, max(log_ways) over ({{ by_matchup }}) as largest from binomials) as terms
    group by judge_name, system_name
),

wilson as (
    select
        counts.*,
        (wins + {{ z }} * {{ z }} / 2) / (n + {{ z }} * {{ z }}) as centre,
        {{ z }} * sqrt(wins * losses / n + {{ z }} * {{ z }} / 4) / (n + {{ z }} * {{ z }}) as margin
    from counts
)

select
    wilson.judge_name,
    wilson.system_name,
    wilson.baseline_name,
    wilson.wins,
    wilson.ties,
    wilson.losses,
    wilson.inconsistent,
    wilson.n_unjudged,
    {{ rankmart.share('wilson.inconsistent', 'wilson.n_asked') }} as inconsistency_rate,
    wilson.wins / wilson.n as win_rate,
    case when wilson.wins = 0 and wilson.n > 0 then 0 else wilson.centre - wilson.margin end as ci_low,
    case when wilson.losses = 0 and wilson.n > 0 then 1 else wilson.centre + wilson.margin end as ci_high,
    case
        when wilson.n > 0 then least(1, 2 * exp(greatest(tails.log_tail - wilson.n * ln(2), -700)))
        when wilson.n_asked > 0 or wilson.n_unjudged = 0 then 1
    end as p_value
from wilson
inner join tails on wilson.judge_name = tails.judge_name and wilson.system_name = tails.system_name
