{#- Selects the columns of rankmart__estimates. Intervals and p-values are those that the Python model
    `resampled` has made from the table `samples`, while those are current. All others are the t-test's.
    `directions` is a query of each metric's higher_is_better. -#}
{% macro estimates(moments, samples, resampled, directions) %}
{%- set keys, margin = rankmart.estimate_keys(), rankmart.as_double(rankmart.settings().target_delta) %}
with moments as (
    select * from {{ moments }}
),

resampled as (
    {{ rankmart.current_rows(rankmart.python_output(resampled), [samples]) }}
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
        case when resampled.metric is null then 't' else 'sign_flip' end as test_method,
        {#- Values that are all equal show no spread, but the sample may have missed some that differ. #}
        case
            when standard_error = 0
                then value - {{ rankmart.missed_share('moments.freedom + 1') }} * (value - case when value > 0 then 0 else coalesce(lowest, value - 1) end)
            else coalesce(resampled.ci_low, value - quantiles.t * standard_error)
        end - doubt as low_end,
        case
            when standard_error = 0
                then value + {{ rankmart.missed_share('moments.freedom + 1') }} * (case when value < 0 then 0 else coalesce(highest, value + 1) end - value)
            else coalesce(resampled.ci_high, value + quantiles.t * standard_error)
        end + doubt as high_end,
        case
            when moments.statistic = 'mean' or value is null or (basis = 'audit' and obstacle is not null) then null
            when resampled.p_value is not null then resampled.p_value
            when tails.p_value is not null then least(tails.p_value * moments.n_looks * moments.n_looks, 1)
            when standard_error = 0 and abs(value) > doubt + 1e-12 then 0
            else 1
        end as p_value
    from moments
    left join ({{ directions }}) as directions on moments.metric = directions.metric
    left join quantiles on moments.freedom = quantiles.freedom and moments.n_looks = quantiles.n_looks
    left join tails
        on {% for key in keys.split(', ') %}{{ ' and ' if not loop.first }}moments.{{ key }} = tails.{{ key }}{% endfor %}
    left join resampled
        on
            moments.scope = 'whole' and moments.statistic = resampled.statistic
            and moments.system_name = resampled.system_name and moments.metric = resampled.metric
)

select
    {%- for column in keys.split(', ') + ['basis', 'obstacle', 'test_method'] %}
    {{ rankmart.as_text(column) }} as {{ column }},
    {%- endfor %}
    value, raw_value, other_value, standard_error, freedom,
    {{ rankmart.within_range('low_end') }} as ci_low,
    {{ rankmart.within_range('high_end') }} as ci_high,
    p_value, p_adjusted,
    {{ rankmart.as_text("case
        when statistic = 'delta' and obstacle is not null then 'not established'
        when p_value is not null and " ~ rankmart.cannot_reach_alpha('n_differing') ~ " then 'no detectable difference'
        else " ~ rankmart.verdict('value', 'p_adjusted', 'higher_is_better') ~ '
    end') }} as verdict,
    {#- Where hardly any query differs, there must be enough that one more could not move the mean by the margin. #}
    cast(case
        when statistic = 'mean' then null
        when obstacle is not null or low_end is null or (n_differing < 10 and n_queries * {{ margin }} < 1 - 1e-9) then 'not shown'
        when low_end > -{{ margin }} and high_end < {{ margin }} then 'equivalent'
        when case when higher_is_better then -low_end else high_end end < {{ margin }} then 'no worse'
        else 'not shown'
    end as {{ rankmart.type_name('string') }}) as equivalence,
    total_weight, n_queries, n_weighted, n_differing, effective_size, n_audited,
    cast(n_looks as bigint) as n_looks, doubt, audit_variance_share
{#- Only one system is tested on the held-out queries, so it is a family of its own. #}
from ({{ rankmart.with_holm('tested', "scope, metric, case when scope = 'held out' then system_name else '' end") }}) as adjusted
{% endmacro %}


{#- Selects the `keys` of each delta in `rows`, with what its test could detect. `rows` has the columns of
    rankmart__estimates, with p_adjusted from Holm's correction within each `family`.
      min_detectable_delta  the smallest true difference that the test finds 80% of the time
      queries_needed        the queries that it needs to find target_delta that often
      critical_delta        the size of delta at which the verdict would turn, if the others stood -#}
{% macro power_of_tests(rows, keys, family) %}
    {%- set alpha, by_family = rankmart.as_double(rankmart.settings().alpha), 'over (partition by ' ~ family ~ ')' %}
    {%- set facts = keys ~ ', standard_error, n_weighted, effective_size, n_tests' %}
    {#- Holm's first step is its strictest. With endless degrees of freedom, t is the normal score. #}
    {%- set points %}
        select
            {{ facts }},
            point,
            case when point = 'own step' then freedom when point in ('first step', 'power') then greatest(effective_size - 1, 1) else 1e8 end as freedom,
            case
                when point in ('power', 'normal power') then 0.4e0
                else {{ alpha }} / (n_looks * n_looks) / case when point = 'own step' then n_open_tests else n_tests end
            end as level
        from (
            select
                tests.*,
                count(*) {{ by_family }} as n_tests,
                {{ rankmart.count_where('p_adjusted > ' ~ alpha) }} {{ by_family }} + case when p_adjusted > {{ alpha }} then 0 else 1 end as n_open_tests
            from {{ rows }} as tests
            where p_adjusted is not null
        ) as tests
        cross join (select '{{ ['own step', 'first step', 'power', 'normal first step', 'normal power'] | join("' as point union all select '") }}' as point) as points
    {%- endset %}
    {%- set z = "max(case when point = 'normal first step' then t end)" %}
    select
        {{ keys }},
        case when standard_error > 1e-12 and not {{ rankmart.cannot_reach_alpha('effective_size', 'n_tests') }}
            then standard_error * sum(case when point in ('first step', 'power') then t end)
        end as min_detectable_delta,
        {#- Guenther's z^2 / 2 allows for an estimated variance, and an exact test needs some queries whatever the spread. #}
        cast(case when standard_error > 1e-12 then ceil(least(greatest(
            n_weighted * power(({{ z }} + max(case when point = 'normal power' then t end)) * standard_error
                / {{ rankmart.as_double(rankmart.settings().target_delta) }}, 2) + power({{ z }}, 2) / 2,
            1 - ln({{ alpha }} / n_tests) / ln(2)
        ), 1e15)) end as bigint) as queries_needed,
        coalesce(standard_error, 0) * max(case when point = 'own step' then t end) as critical_delta
    from ({{ rankmart.t_quantiles(points, facts ~ ', point') }}) as quantiles
    group by {{ facts }}
{% endmacro %}
