{#- Selects the columns of rankmart__estimates. Intervals and p-values are those that the Python model
    `resampled` has made from the table `buckets`, while those are current. All others are the t-test's.
    `directions` is a query of each metric's higher_is_better, and `coverages` one of coverage and other_coverage for
    each system_name, other_name and metric. -#}
{% macro estimates(moments, buckets, resampled, directions, coverages) %}
{%- set keys, margin = rankmart.estimate_keys(), rankmart.as_double(rankmart.settings().target_delta) %}
{#- Values that are all equal show no spread, but the sample may have missed some that differ. Two systems that always tie are taken as equal. #}
with moments as (
    select
        *,
        case when standard_error = 0 and (statistic = 'mean' or n_differing > 0) then {{ rankmart.missed_share('freedom + 1') }} end as missed
    from {{ moments }}
),

resampled as (
    {{ rankmart.current_rows(rankmart.python_output(resampled), [buckets]) }}
),

{#- Each look at a growing audit is another chance of a false verdict, so the nth must meet alpha / n^2. #}
quantiles as (
    {{ rankmart.t_quantiles('select distinct n_looks, freedom, 0.05e0 / (n_looks * n_looks) as level from moments', 'n_looks') }}
),

tails as (
    {{ rankmart.t_tails(
        'select ' ~ keys ~ ', freedom, (abs(value) - doubt) / standard_error as t'
        ~ " from moments where statistic = 'delta' and standard_error > 0 and abs(value) > doubt + 1e-12", keys
    ) }}
),

tested as (
    select
        moments.*,
        directions.higher_is_better,
        {#- What a side with too few labels would gain if its extra gaps were as good as its labelled results. #}
        {{ rankmart.hidden_value('value + other_value', 'coverage', 'other_coverage') }} as own_hidden,
        {{ rankmart.hidden_value('other_value', 'other_coverage', 'coverage') }} as other_hidden,
        case when resampled.metric is null then 't' else 'sign_flip' end as test_method,
        case
            when missed > 0 then value - missed * (value - case when value > 0 then 0 else coalesce(lowest, value - 1) end)
            else coalesce(resampled.ci_low, value - quantiles.t * standard_error)
        end - doubt as low_end,
        case
            when missed > 0 then value + missed * (case when value < 0 then 0 else coalesce(highest, value + 1) end - value)
            else coalesce(resampled.ci_high, value + quantiles.t * standard_error)
        end + doubt as high_end,
        {#- The judges' error counts where there is no audit, and the audit's own error where there is one. #}
        value + least(judge_shift, 0) - allowance - doubt - coalesce(quantiles.t * audit_error, 0) as human_low,
        value + greatest(judge_shift, 0) + allowance + doubt + coalesce(quantiles.t * audit_error, 0) as human_high,
        case
            when moments.statistic = 'mean' or value is null or (basis = 'audit' and obstacle is not null) then null
            when resampled.p_value is not null then resampled.p_value
            when tails.p_value is not null then least(tails.p_value * moments.n_looks * moments.n_looks, 1)
            when standard_error = 0 and abs(value) > doubt + 1e-12 then 0
            else 1
        end as p_value
    from moments
    left join ({{ directions }}) as directions on moments.metric = directions.metric
    left join ({{ coverages }}) as coverages
        on
            moments.basis = 'labels' and directions.higher_is_better and moments.system_name = coverages.system_name
            and moments.other_name = coverages.other_name and moments.metric = coverages.metric
    left join quantiles on moments.freedom = quantiles.freedom and moments.n_looks = quantiles.n_looks
    left join tails
        on {% for key in keys.split(', ') %}{{ ' and ' if not loop.first }}moments.{{ key }} = tails.{{ key }}{% endfor %}
    left join resampled
        on
            moments.scope = 'whole' and moments.statistic = resampled.statistic
            and moments.system_name = resampled.system_name and moments.metric = resampled.metric
),

{#- A verdict must hold at the ends of the interval and by the judges alone, each with the allowance for their error. #}
widened as (
    select
        adjusted.*,
        allowance > 0 and {{ rankmart.literal(not rankmart.settings().trust_judges) }} as doubts_judges,
        least(low_end - allowance, human_low) as widest_low,
        greatest(high_end + allowance, human_high) as widest_high,
        case
            when p_value is not null and {{ rankmart.cannot_reach_alpha('n_differing') }} then 'no detectable difference'
            else {{ rankmart.verdict('value', 'p_adjusted', 'higher_is_better') }}
        end as tested_verdict
    {#- Only one system is tested on the held-out queries, so it is a family of its own. #}
    from ({{ rankmart.with_holm('tested', "scope, metric, case when scope = 'held out' then system_name else '' end") }}) as adjusted
),

bounded as (
    select
        widened.*,
        case when doubts_judges then widest_low else low_end end - other_hidden as sure_low,
        case when doubts_judges then widest_high else high_end end + own_hidden as sure_high,
        case
            when statistic = 'mean' then null
            when obstacle is not null then 'audit'
            when coalesce(tested_verdict, '') not in ('better', 'worse') then null
            when (other_hidden > 0 and value > 0 and low_end <= other_hidden) or (own_hidden > 0 and value < 0 and -high_end <= own_hidden)
                then 'gaps'
            when doubts_judges and widest_low <= 0 and widest_high >= 0 then 'judges'
        end as open_because
    from widened
)

select
    {%- for column in keys.split(', ') + ['basis', 'obstacle', 'test_method'] %}
    {{ rankmart.as_text(column) }} as {{ column }},
    {%- endfor %}
    value, raw_value, other_value, standard_error, freedom,
    {{ rankmart.within_range('low_end') }} as ci_low,
    {{ rankmart.within_range('high_end') }} as ci_high,
    p_value, p_adjusted,
    {{ rankmart.as_text("case when open_because is null then tested_verdict else 'not established' end") }} as verdict,
    {#- Where hardly any query differs, there must be enough that one more could not move the mean by the margin. #}
    cast(case
        when statistic = 'mean' then null
        when obstacle is not null or low_end is null or (n_differing < 10 and n_queries * {{ margin }} < 1 - 1e-9) then 'not shown'
        when sure_low > -{{ margin }} and sure_high < {{ margin }} then 'equivalent'
        when case when higher_is_better then -sure_low else sure_high end < {{ margin }} then 'no worse'
        else 'not shown'
    end as {{ rankmart.type_name('string') }}) as equivalence,
    total_weight, n_queries, n_weighted, n_differing, effective_size, n_audited,
    cast(n_looks as bigint) as n_looks, doubt, audit_variance_share,
    {{ rankmart.within_range('human_low') }} as human_low,
    {{ rankmart.within_range('human_high') }} as human_high,
    {{ rankmart.as_text('open_because') }} as open_because
from bounded
{% endmacro %}


{% macro hidden_value(mean, coverage, other_coverage) -%}
    case
        when {{ coverage }} < {{ rankmart.as_double(rankmart.settings().min_coverage) }} and {{ coverage }} < {{ other_coverage }}
            then coalesce(({{ mean }}) * ({{ other_coverage }} - {{ coverage }}) / nullif({{ coverage }}, 0), 1e9)
        else 0
    end
{%- endmacro %}
