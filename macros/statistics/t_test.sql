{#- The t-test in plain SQL. `samples` has the `keys` of each sample, value and weight_share. -#}

{#- Selects the keys, n_values, mean, standard_error, freedom, ci_low and ci_high. With weights the
    variance is unbiased for equally noisy queries, and the degrees of freedom follow Kish's size. -#}
{% macro t_intervals(samples, keys) %}
    {%- set sum, by_sample = rankmart.exact_sum, 'over (partition by ' ~ keys ~ ')' %}
    {%- set margin = 'standard_error * ' ~ rankmart.t_quantile_975('freedom') %}
    {#- Values and weights are scaled to end at 1, so that their squares fit the decimals of an exact sum. #}
    with ranges as (
        select
            {{ keys }},
            value,
            min(value) {{ by_sample }} as lowest,
            max(value) {{ by_sample }} - min(value) {{ by_sample }} as span,
            weight_share / max(weight_share) {{ by_sample }} as w
        from {{ samples }}
        where weight_share > 0
    ),

    sums as (
        select
            {{ keys }},
            count(*) as n_values,
            max(lowest) as lowest,
            max(span) as span,
            {%- if rankmart.settings().weight %}
            {{ sum('w') }} as w1,
            {{ sum('w * w') }} as w2,
            {{ sum('w * w * w') }} as w3,
            {{ sum('w * x') }} as w1_x,
            {%- else %}
            {{ rankmart.as_double('count(*)') }} as w1,
            {{ rankmart.as_double('count(*)') }} as w2,
            {{ rankmart.as_double('count(*)') }} as w3,
            {{ sum('w * w * x') }} as w1_x,
            {%- endif %}
            {{ sum('w * w * x') }} as w2_x,
            {{ sum('w * w * x * x') }} as w2_x2
        from (select ranges.*, case when span > 1e-12 then (value - lowest) / span else 0 end as x from ranges) as scaled
        group by {{ keys }}
    ),

    moments as (
        select
            sums.*,
            w2_x2 - 2 * w1_x / w1 * w2_x + power(w1_x / w1, 2) * w2 as squares,
            {#- The share of the variance that the residuals keep: (n - 1) / n for equal weights. #}
            1 - 2 * w3 / (w1 * w2) + w2 / (w1 * w1) as kept_share
        from sums
    ),

    errors as (
        select
            {{ keys }},
            n_values,
            lowest + span * w1_x / w1 as mean,
            case when kept_share > 1e-12 then span * sqrt(greatest(squares, 0) / kept_share) / w1 end as standard_error,
            greatest(w1 * w1 / w2 - 1, 1) as freedom
        from moments
    )

    select errors.*, mean - {{ margin }} as ci_low, mean + {{ margin }} as ci_high
    from errors
{% endmacro %}


{#- Selects those columns and the test of each mean against 0, as the resampling names its figures.
    Holm's correction runs within each `family`.

    The p-value is Craig's integral for the t distribution, 2/pi times that of
    (1 + t^2 / (freedom sin^2 a))^(-freedom / 2) from 0 to pi/2. With cot a = e^s it is smooth, and 169
    even steps in s give it to 1e-7 of its size. -#}
{% macro t_tests(samples, keys, family) %}
    {%- set settings = rankmart.settings() %}
    {%- set alpha, by_family = rankmart.as_double(settings.alpha), 'over (partition by ' ~ family ~ ')' %}
    {%- set columns = keys ~ ', n_values, standard_error, freedom, ci_low, ci_high' %}
    with intervals as (
        {{ rankmart.t_intervals(samples, keys) }}
    ),

    ratios as (
        select
            {{ columns }},
            {#- One value, or only ties, is no evidence. Equal values that are no ties have no spread. #}
            case
                when standard_error is null or abs(mean) < 1e-12 then 0
                when standard_error > 0 then power(mean / standard_error, 2)
            end as t2
        from intervals
    ),

    digits as (
        {%- for digit in range(13) %}
        {{ 'union all' if not loop.first }} select {{ digit }} as digit
        {%- endfor %}
    ),

    steps as (
        select exp({{ rankmart.as_double('13 * tens.digit + ones.digit - 84') }} / 4) as cot
        from digits as tens
        cross join digits as ones
    ),

    integrals as (
        select
            {{ columns }},
            t2,
            -freedom / 2 * ln(1 + t2 / freedom) as log_peak,
            {{ rankmart.exact_sum(rankmart.decayed('-freedom / 2 * ln(1 + t2 * cot * cot / (freedom + t2))') ~ ' / (cot + 1 / cot)') }} as area
        from ratios
        cross join steps
        group by {{ columns }}, t2
    ),

    tested as (
        select
            {{ columns }},
            case when t2 = 0 then 1 when log_peak > -600 then exp(log_peak) * area / (2 * acos(-1)) else 0 end as p_value
        from integrals
    ),

    quantiles as (
        select
            adjusted.*,
            {{ rankmart.normal_quantile(alpha ~ ' / 2 / count(*) ' ~ by_family) }} as z_first,
            {#- The step of Holm's at which this verdict would turn, if the others stood. #}
            {{ rankmart.normal_quantile(
                alpha ~ ' / 2 / (' ~ rankmart.count_where('p_adjusted > ' ~ alpha) ~ ' ' ~ by_family
                ~ ' + case when p_adjusted > ' ~ alpha ~ ' then 0 else 1 end)'
            ) }} as z_own,
            {{ rankmart.normal_quantile(rankmart.as_double('0.2')) }} as z_power,
            nullif(standard_error, 0) as spread
        from ({{ rankmart.with_holm('tested', family) }}) as adjusted
    )

    select
        {{ keys }},
        ci_low,
        ci_high,
        p_value,
        p_adjusted,
        spread * ({{ rankmart.rough_t_quantile('z_first') }} + {{ rankmart.rough_t_quantile('z_power') }}) as min_detectable_delta,
        cast(ceil(least(
            n_values * power((z_first + z_power) * spread / {{ rankmart.as_double(settings.target_delta) }}, 2) + z_first * z_first / 2, 1e15
        ) + 0 * spread) as bigint) as queries_needed,
        standard_error * {{ rankmart.rough_t_quantile('z_own') }} as critical_delta
    from quantiles
{% endmacro %}


{#- The 97.5% point of t, to 1e-9 of its size from one degree of freedom up: a least-squares
    polynomial for its logarithm, in 1 / freedom. -#}
{% macro t_quantile_975(freedom) %}
    {% set coefficients = [
        '0.67292609794', '1.210364653715', '0.707589809371', '0.151914918137', '-0.2283779977797', '-0.1294947410133',
        '0.4975996738465', '-1.213301192853', '2.471753868605', '-3.444430163251', '3.210115596457', '-2.001352190774',
        '0.8089274260158', '-0.1927756769247', '0.02063035454872',
    ] %}
    {{ return('exp(' ~ coefficients | join('e0 + (') ~ 'e0' ~ (') / ' ~ freedom) * (coefficients | length - 1) ~ ')') }}
{% endmacro %}


{#- The normal point with this upper tail, to 0.0005 (Abramowitz and Stegun 26.2.23). -#}
{% macro normal_quantile(tail) %}
    {% set u = 'sqrt(-2 * ln(greatest(' ~ tail ~ ', 1e-15)))' %}
    {{ return('(u - (2.515517e0 + u * (0.802853e0 + u * 0.010328e0)) / (1 + u * (1.432788e0 + u * (0.189269e0 + u * 0.001308e0))))' | replace('u', u)) }}
{% endmacro %}


{#- The point of t that matches a normal one, by Wallace's formula. It is good to 1% from 5 degrees of freedom up. -#}
{% macro rough_t_quantile(z) %}
    {{ return('sqrt(freedom * (exp(power(' ~ z ~ ' * (8 * freedom + 3) / (8 * freedom + 1), 2) / freedom) - 1))') }}
{% endmacro %}


{#- The same formula the other way. -#}
{% macro normal_score_of_t(t) %}
    {{ return('(8 * freedom + 1) / (8 * freedom + 3) * sqrt(freedom * ln(1 + power(' ~ t ~ ', 2) / freedom))') }}
{% endmacro %}
